//go:build !linux

package main

import "log"

func pin() {
	log.Print("only Linux can hold both sides to one processor; here aspectmill uses them all")
}
