package tinygguf

import "encoding/binary"

// GGUF's value types.
const (
	typeUint32 uint32 = iota + 4
	typeInt32
	typeFloat32
	typeBool
	typeString
	typeArray
)

type file struct {
	keys, tensors     uint64
	meta, infos, data []byte
}

func (f *file) key(name string, valueType uint32, values ...any) {
	f.keys++
	f.meta = put(put(f.meta, name, valueType), values...)
}

// tensor adds F32 rows of dim values, so offsets stay 32-byte aligned.
func (f *file) tensor(name string, values []float32) {
	f.tensors++
	f.infos = put(f.infos, name+".weight", uint32(2), uint64(dim), uint64(len(values)/dim), uint32(0), uint64(len(f.data)))
	f.data = put(f.data, values)
}

func (f *file) bytes() []byte {
	head := put([]byte("GGUF"), uint32(3), f.tensors, f.keys, f.meta, f.infos)
	return put(head, make([]byte, -len(head)&31), f.data)
}

// put appends values in GGUF's encoding: little endian, strings prefixed with their length.
func put(out []byte, values ...any) []byte {
	for _, value := range values {
		switch value := value.(type) {
		case string:
			out = put(out, uint64(len(value)), []byte(value))
		case []string:
			for _, text := range value {
				out = put(out, text)
			}
		default:
			var err error
			if out, err = binary.Append(out, binary.LittleEndian, value); err != nil {
				panic(err)
			}
		}
	}
	return out
}
