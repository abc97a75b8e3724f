// The benchmark's peer: a KRM function on kpt's Go SDK that reads a ResourceList and writes it back.
package main

import (
	"log"

	"github.com/kptdev/krm-functions-sdk/go/fn"
)

func doNothing(*fn.ResourceList) (bool, error) {
	return true, nil
}

func main() {
	if err := fn.AsMain(fn.ResourceListProcessorFunc(doNothing)); err != nil {
		log.Fatal(err)
	}
}
