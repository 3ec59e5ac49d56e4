package graph

import (
	"maps"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

const (
	irVersion = 9
	opset     = 20
	// runtimeDomain holds ONNX Runtime's own fused operators. Only int8 layers and attention use them.
	runtimeDomain = "com.microsoft"
)

// Outputs names the values that a model returns. Each needs at least one axis.
type Outputs map[string]*Value

// Model returns the bytes of an .onnx file that computes outputs, with the present weights inside it.
// Whatever the outputs do not depend on is left out.
func (g *Graph) Model(outputs Outputs) []byte { return g.model(outputs, nil) }

// model writes the parameters in fed as inputs, so that they can change from run to run.
// The numbers below are the fields of onnx.proto.
func (g *Graph) model(outputs Outputs, fed map[*Value]bool) []byte {
	graph := message{}.text(2, "aspectmill")
	opsets := map[string]int{"": opset}
	for _, v := range g.ancestors(outputs) {
		switch {
		case v.operator != "":
			domain, operator := splitDomain(v.operator)
			if domain != "" {
				opsets[domain] = 1
			}
			graph = graph.bytes(1, node(domain, operator, v.results(), v.args, v.attrs))
		case v.data != nil && !fed[v]:
			graph = graph.bytes(5, initializer(v))
		default:
			graph = graph.bytes(11, valueInfo(v.name, v))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		graph = graph.bytes(1, node("", "Identity", []string{name}, []*Value{outputs[name]}, nil))
		graph = graph.bytes(12, valueInfo(name, outputs[name]))
	}

	model := message{}.integer(1, irVersion).text(2, "aspectmill")
	for _, domain := range slices.Sorted(maps.Keys(opsets)) {
		model = model.bytes(8, message{}.text(1, domain).integer(2, opsets[domain]))
	}
	return model.bytes(7, graph)
}

// ancestors returns the values that outputs depend on, each after its arguments.
func (g *Graph) ancestors(outputs Outputs) []*Value {
	used := map[*Value]bool{}
	for _, v := range outputs {
		used[v] = true
	}
	for _, v := range slices.Backward(g.values) {
		for _, arg := range v.args {
			used[arg] = used[arg] || used[v]
		}
	}
	return slices.DeleteFunc(slices.Clone(g.values), func(v *Value) bool { return !used[v] })
}

func splitDomain(operator string) (domain, name string) {
	if name, ok := strings.CutPrefix(operator, runtimeDomain+"."); ok {
		return runtimeDomain, name
	}
	return "", operator
}

// results names what v's operator returns.
func (v *Value) results() []string {
	if v.second {
		return []string{v.name + "_unused", v.name}
	}
	return []string{v.name}
}

func node(domain, operator string, results []string, args []*Value, attributes attrs) message {
	var m message
	for _, arg := range args {
		if arg == nil { // an optional argument, left out
			m = m.text(1, "")
		} else {
			m = m.text(1, arg.name)
		}
	}
	for _, result := range results {
		m = m.text(2, result)
	}
	m = m.text(4, operator).text(7, domain)
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		m = m.bytes(5, attribute(name, attributes[name]))
	}
	return m
}

func attribute(name string, value any) message {
	const kind, kindFloat, kindInt, kindString, kindInts = 20, 1, 2, 3, 7
	m := message{}.text(1, name)
	switch value := value.(type) {
	case float32:
		return m.float(2, value).integer(kind, kindFloat)
	case int:
		return m.integer(3, value).integer(kind, kindInt)
	case string:
		return m.text(4, value).integer(kind, kindString)
	default:
		return m.integer(8, value.([]int)...).integer(kind, kindInts)
	}
}

func initializer(v *Value) message {
	return message{}.integer(1, v.shape...).integer(2, int(v.typ)).text(8, v.name).bytes(9, v.data.Raw())
}

func valueInfo(name string, v *Value) message {
	var shape message
	for _, length := range v.shape {
		var dim message
		if length != Any {
			dim = dim.integer(1, length)
		}
		shape = shape.bytes(1, dim)
	}
	tensorType := message{}.integer(1, int(v.typ)).bytes(2, shape)
	return message{}.text(1, name).bytes(2, message{}.bytes(1, tensorType))
}

// message is a protobuf message. Each method appends a field.
type message []byte

func (m message) bytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) text(field protowire.Number, value string) message {
	return m.bytes(field, []byte(value))
}

func (m message) float(field protowire.Number, value float32) message {
	return protowire.AppendFixed32(protowire.AppendTag(m, field, protowire.Fixed32Type), math.Float32bits(value))
}

func (m message) integer(field protowire.Number, values ...int) message {
	for _, value := range values {
		m = protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
	}
	return m
}
