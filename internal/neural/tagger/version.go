package tagger

// Version must rise whenever the package would give another result. The stages that run it add it to their own.
const Version = 2
