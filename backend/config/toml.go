package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DecodeTOML fills settings from a file's content. Its errors name the line.
func DecodeTOML(path string, content []byte, settings any) error {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(content))
	if err == nil {
		// TOML keeps the line ends of a multi-line string, and sh would take a carriage return for part of a word.
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
		err = toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(settings)
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := strings.Join(unknown.Errors[0].Key(), ".")
		if strings.HasSuffix(key, "key") {
			return fmt.Errorf("%s line %d: unknown key %q; an API key comes from key_command, a command that prints it", path, line, key)
		}
		return fmt.Errorf("%s line %d: unknown key %q; correct or remove it", path, line, key)
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		lines := strings.Split(text, "\n")
		return fmt.Errorf("%s line %d: %s", path, line, explain(malformed, lines[min(line, len(lines))-1]))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// explain words the usual slips for somebody who knows no Go. It does not quote the line, which may hold a secret.
func explain(err error, line string) string {
	said := strings.TrimPrefix(err.Error(), "toml: ")
	_, wanted, mistyped := strings.Cut(said, " of type ")
	forms := map[string]string{
		"string": "text in quotes", "bool": "true or false, without quotes",
		"int": "a whole number, without quotes", "float64": "a number, without quotes or a unit",
		"[]string": `a list, such as ["one", "two"]`, "map[string]string": `a table, such as { NAME = "value" }`,
	}
	switch {
	case mistyped && forms[strings.TrimPrefix(wanted, "*")] != "":
		return "the value must be " + forms[strings.TrimPrefix(wanted, "*")]
	case strings.ContainsAny(line, "“”„‘’"):
		return `it has curly quotes; retype them as plain ones (")`
	case strings.ContainsAny(line, "\u00a0\u202f\u3000\u200b"):
		return "it has a no-break or invisible space; retype its spaces"
	case strings.Contains(said, "at start of value"):
		return "text needs quotes, and true and false are in lower case; correct the value"
	case strings.Contains(said, "invalid escape"):
		return "a backslash in double quotes starts an escape; use single quotes"
	}
	return said + "; correct that line"
}
