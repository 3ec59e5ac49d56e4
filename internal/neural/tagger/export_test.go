package tagger

var Shipped = shipped
