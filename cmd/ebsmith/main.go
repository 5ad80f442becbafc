// Command ebsmith writes, checks and compares EasyBuild easyconfigs.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/cli"
)

func main() {
	postponeCollection()
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // listening for it would undo nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	// The first signal lets a command clean up; a second one ends it at once. A command that is
	// still computing after a while is not writing, as it asks about the signal before it writes.
	context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(5 * time.Second)
		fmt.Fprintln(os.Stderr, "ebsmith: interrupted")
		os.Exit(2)
	})
	os.Exit(cli.Run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// postponeCollection lets a run on a few files end before garbage is collected, which saves it a third of its time.
// The next collection comes when the heap has doubled, and a block that is never touched takes no memory.
func postponeCollection() {
	block := make([]byte, 32<<20)
	runtime.GC()
	runtime.KeepAlive(block)
}
