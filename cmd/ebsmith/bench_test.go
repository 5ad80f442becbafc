package main

import (
	"io"
	"os"
	"runtime"
	"syscall"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/cli"
)

// BenchmarkBump runs whole commands.
func BenchmarkBump(b *testing.B) {
	tree := benchTree(b)
	for name, args := range map[string][]string{
		"decided by the dependencies": {"UCC-CUDA", "--toolchain", "2023b"},
		"decided by the generation":   {"spdlog-1.15.3-GCCcore-14.2.0.eb", "--toolchain", "2025b"},
	} {
		b.Run(name, func(b *testing.B) {
			args := append([]string{"bump", "--robot", tree, "--out", b.TempDir(), "--force", "--offline"}, args...)
			for b.Loop() {
				if status := cli.Run(b.Context(), args, io.Discard, io.Discard); status != 0 {
					b.Fatalf("exit status %d", status)
				}
			}
		})
	}
}

// BenchmarkMigrate makes a generation that does not exist from all of 2025a.
func BenchmarkMigrate(b *testing.B) {
	tree := benchTree(b)
	for b.Loop() {
		args := []string{"migrate", "--from", "2025a", "--to", "2099.1", "--robot", tree, "--out", b.TempDir(), "--offline",
			"--pin", "GCCcore=99.1.0", "--pin", "intel-compilers=2099.1.0"}
		if status := cli.Run(b.Context(), args, io.Discard, io.Discard); status != 1 { // the compilers' sums stay open
			b.Fatalf("exit status %d", status)
		}
	}
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err == nil && runtime.GOOS == "linux" {
		b.ReportMetric(float64(usage.Maxrss>>10), "peak-MiB")
	}
}

// benchTree returns the easyconfigs of EasyBuild 5.2.1.
func benchTree(b *testing.B) string {
	tree := os.Getenv("EBSMITH_BENCH_TREE")
	if tree == "" {
		b.Skip("set EBSMITH_BENCH_TREE to a tree of easyconfigs")
	}
	return tree
}
