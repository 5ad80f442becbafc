package facts

import "strings"

// This file names the software that moving a file to another toolchain has to tell apart.

const (
	// GPUToolkit makes a build one for GPUs, whose suffix then says so.
	GPUToolkit = "CUDA"
	// GPUSuffix is that part of a suffix.
	GPUSuffix = gpuLabel + "%(cudaver)s"

	gpuLabel = "-" + GPUToolkit + "-"
)

// CoreCompilers returns the toolchains that have the version of GCCcore, itself last.
func CoreCompilers() []string { return []string{GCC, GCCcore} }

// CutGPU splits a suffix, or a toolchain's version, where it names the GPU toolkit. The rest starts with that one's version.
func CutGPU(suffix string) (before, rest string, found bool) { return strings.Cut(suffix, gpuLabel) }

// IsForGPU reports whether a suffix, or a toolchain's version, names the GPU toolkit.
func IsForGPU(suffix string) bool { return strings.Contains(suffix, gpuLabel) }

// BrokeAfterVersion2 reports whether a software's version 2 is another language than the later ones.
func BrokeAfterVersion2(software string) bool { return software == Python }
