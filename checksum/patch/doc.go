// Package patch tells whether patches still apply to a source archive.
//
// [Try] follows EasyBuild in where and at which level it applies a patch, and GNU patch in how it finds a hunk.
// Archives are read as streams and nothing is written to disk, so their paths need no trust. [ReadArchive] and
// [ReadMember] offer the same reader to those who want to look inside one.
package patch
