// Checks checkpoints and proofs with Go's own transparency-log packages, and prints "ok" or the fault for each.
package main

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type claim struct {
	Key, Checkpoint, Earlier, Leaf string
	Index                          int64
	Proof                          []string
}

func open(key, signed string) (tree tlog.Tree, err error) {
	verifier, err := note.NewVerifier(key)
	if err != nil {
		return
	}
	opened, err := note.Open([]byte(signed), note.VerifierList(verifier))
	if err != nil {
		return
	}
	lines := strings.Split(opened.Text, "\n")
	root, _ := base64.StdEncoding.DecodeString(lines[2])
	copy(tree.Hash[:], root)
	tree.N, err = strconv.ParseInt(lines[1], 10, 64)
	return
}

func check(c claim) error {
	tree, err := open(c.Key, c.Checkpoint)
	if err != nil {
		return err
	}
	proof := make([]tlog.Hash, len(c.Proof))
	for at, digits := range c.Proof {
		if _, err := hex.Decode(proof[at][:], []byte(digits)); err != nil {
			return err
		}
	}
	if c.Earlier == "" {
		return tlog.CheckRecord(proof, tree.N, tree.Hash, c.Index, tlog.RecordHash([]byte(c.Leaf)))
	}
	earlier, err := open(c.Key, c.Earlier)
	if err != nil {
		return err
	}
	return tlog.CheckTree(proof, tree.N, tree.Hash, earlier.N, earlier.Hash)
}

func main() {
	for input := json.NewDecoder(os.Stdin); input.More(); {
		var c claim
		if err := input.Decode(&c); err != nil {
			panic(err)
		} else if err := check(c); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println("ok")
		}
	}
}
