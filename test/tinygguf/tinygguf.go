// Package tinygguf builds a 105 KB llama model whose weights are set by hand, so that real
// servers can be tested without a trained one. Attention and feed-forward weights are zero:
// the next token depends only on the last. One byte of a prompt is one token.
package tinygguf

import (
	"fmt"
	"slices"
	"strings"
)

// What the models say.
const (
	Answer  = "one two three four five six seven eight nine ten"
	Thought = "counting"
)

// Kind is how a model behaves.
type Kind int

// Plain says Answer and stops, Thinker reasons first, and Endless repeats Answer until it is stopped.
const (
	Plain Kind = iota
	Thinker
	Endless
)

const (
	dim       = 32 // one dimension per scripted token, plus dimension 0 for every other token
	eos       = 2
	firstByte = 4
	firstWord = firstByte + 256
)

const chatTemplate = `{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' }}` +
	`{% if m.reasoning_content %}{{ '<think>' + m.reasoning_content + '</think>' }}{% endif %}` +
	`{{ m.content + '<|im_end|>\n' }}{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}` +
	`{% if enable_thinking is defined and not enable_thinking %}{{ '<think></think>' }}{% endif %}{% endif %}`

const plainTemplate = `{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' }}{% endfor %}` +
	`{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}`

// Model returns a GGUF file's content.
func Model(kind Kind) []byte {
	script, template := strings.Split(strings.ReplaceAll(Answer, " ", "| "), "|"), plainTemplate
	if kind == Thinker {
		script, template = append([]string{"<think>", Thought, "</think>"}, script...), chatTemplate
	}
	var f file
	describe(&f, script, template)
	weigh(&f, len(script), kind == Endless)
	return f.bytes()
}

func describe(f *file, script []string, template string) {
	const unknown, control, word, rawByte = 2, 3, 4, 6
	tokens, types := []string{"<unk>", "<s>", "<|im_end|>", "<|im_start|>"}, []int32{unknown, control, control, control}
	for i := range 256 {
		tokens, types = append(tokens, fmt.Sprintf("<0x%02X>", i)), append(types, rawByte)
	}
	for _, text := range script {
		tokens, types = append(tokens, text), append(types, word)
	}
	f.key("general.architecture", typeString, "llama")
	f.key("llama.context_length", typeUint32, uint32(32768))
	f.key("llama.embedding_length", typeUint32, uint32(dim))
	f.key("llama.feed_forward_length", typeUint32, uint32(dim))
	f.key("llama.block_count", typeUint32, uint32(1))
	f.key("llama.attention.head_count", typeUint32, uint32(1))
	f.key("llama.attention.layer_norm_rms_epsilon", typeFloat32, float32(1e-5))
	f.key("tokenizer.ggml.model", typeString, "llama")
	f.key("tokenizer.ggml.eos_token_id", typeUint32, uint32(eos))
	f.key("tokenizer.ggml.add_space_prefix", typeBool, false)
	f.key("tokenizer.chat_template", typeString, template)
	f.key("tokenizer.ggml.token_type", typeArray, typeInt32, uint64(len(types)), types)
	f.key("tokenizer.ggml.tokens", typeArray, typeString, uint64(len(tokens)), tokens)
}

func weigh(f *file, words int, endless bool) {
	tokens := firstWord + words
	embed, output := make([]float32, tokens*dim), make([]float32, tokens*dim)
	for t := range tokens {
		embed[t*dim+max(0, t-firstWord+1)] = 1
	}
	for d := range dim {
		for c := '!'; c <= '~'; c++ { // under a JSON grammar, prefer anything to endless whitespace
			output[(firstByte+int(c))*dim+d] = 1
		}
		output[(firstByte+'"')*dim+d], output[(firstByte+'}')*dim+d] = 4, 4
	}
	for i := range words {
		output[(firstWord+i)*dim+i] = 10
	}
	afterLast := eos
	if endless {
		afterLast = firstWord
	}
	output[afterLast*dim+words] = 10

	f.tensor("token_embd", embed)
	f.tensor("output", output)
	for _, name := range []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"} {
		f.tensor(name, slices.Repeat([]float32{1}, dim))
	}
	for name := range strings.FieldsSeq("attn_q attn_k attn_v attn_output ffn_gate ffn_up ffn_down") {
		f.tensor("blk.0."+name, make([]float32, dim*dim))
	}
}
