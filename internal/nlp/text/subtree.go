package text

// LeftEdge returns the first token of the unbroken run, up to head, that head governs.
func (tokens Tokens) LeftEdge(head int) int {
	first := head
	for first > 0 && tokens.governs(head, first-1) {
		first--
	}
	return first
}

func (tokens Tokens) governs(head, i int) bool {
	for i >= 0 && i != head {
		i = int(tokens[i].Head)
	}
	return i == head
}
