package easyconfig

import "crypto/sha256"

// KeyedSum returns what a dict of checksums holds for the source, under a key that may have templates.
func (s *Source) KeyedSum(entry Value) Value {
	if sum := entry.Get(s.Key()); sum.Exists() {
		return sum
	}
	for key, sum := range entry.Entries() {
		if s.List.Resolve(key.Text()) == s.Key() {
			return sum
		}
	}
	return Value{}
}

// SHA256Sums returns those that the easyconfig accepts for the source. It goes by their length.
func (s *Source) SHA256Sums() (sums []Value) {
	for sum := range s.OwnSums().Strings() {
		if len(sum.Text()) == 2*sha256.Size {
			sums = append(sums, sum)
		}
	}
	return sums
}

// OwnSums returns the source's entry, or the part of a keyed one that is for this file.
func (s *Source) OwnSums() Value {
	if s.Checksum.Kind() == Dict {
		return s.KeyedSum(s.Checksum)
	}
	return s.Checksum
}

// HasEmptySum reports whether an empty string holds the place of the source's sum.
func (s *Source) HasEmptySum() bool {
	entry := s.OwnSums()
	return entry.Kind() == String && entry.Text() == ""
}
