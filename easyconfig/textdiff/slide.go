package textdiff

// slide settles where a run of changed tokens goes when equal tokens around it
// leave a choice. Runs that can meet are joined. Each then goes as far down as
// it can, unless a place on the way puts it opposite a change of the other
// side, where the two read as one replacement.
func slide(s, other side) {
	opposite := other.changedGaps()
	for r := (run{side: s}); r.start < len(s.tokens); r.start, r.gap = r.end+1, r.gap+1 {
		r.end = s.runEnd(r.start)
		if r.len() > 0 {
			r.settle(opposite)
		}
	}
}

// changedGaps reports, for each count of unchanged tokens, whether a change
// follows that many. The counts mean the same place on both sides.
func (s side) changedGaps() []bool {
	gaps := make([]bool, len(s.changed)+1)
	unchanged := 0
	for _, changed := range s.changed {
		if changed {
			gaps[unchanged] = true
		} else {
			unchanged++
		}
	}
	return gaps
}

// A run is a stretch of changed tokens that is being moved.
type run struct {
	side
	span
	gap int // the number of unchanged tokens before it
}

func (r *run) settle(opposite []bool) {
	best := -1
	for size := 0; size != r.len(); {
		size, best = r.len(), -1
		for r.start > 0 && r.tokens[r.start-1] == r.tokens[r.end-1] {
			r.up()
		}
		for {
			if opposite[r.gap] {
				best = r.gap
			}
			if r.end == len(r.tokens) || r.tokens[r.start] != r.tokens[r.end] {
				break
			}
			r.down()
		}
	}
	for best >= 0 && r.gap > best {
		r.up()
	}
}

// up moves the run by one token, and takes in a run that it then touches.
func (r *run) up() {
	r.start, r.end, r.gap = r.start-1, r.end-1, r.gap-1
	r.changed[r.start], r.changed[r.end] = true, false
	for r.start > 0 && r.changed[r.start-1] {
		r.start--
	}
}

// down is the reverse of up.
func (r *run) down() {
	r.changed[r.start], r.changed[r.end] = false, true
	r.start, r.end, r.gap = r.start+1, r.runEnd(r.end), r.gap+1
}
