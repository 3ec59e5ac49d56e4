// Package statements finds what a review says: its problems, requests, praise and verdicts.
//
// [Finder.Find] cuts a parsed text into clauses (clauses.go) and tells each one's kind from its words and from the
// tagger's token vectors, which the caller has already. Each statement gets a [Vector], in which those that give the
// same reason lie close together. A vector depends on the statement's words alone, so [Model.Embed] puts a query or
// an example into the same space with no ONNX Runtime and no download.
//
// network.go runs the model in plain Go. graph.go is the same network for batch.go, which runs it on many clauses at once,
// and for train.go, which learns it from a sentence encoder (teacher.go) and from package labels. [Multilingual] does
// the same work in other languages.
package statements
