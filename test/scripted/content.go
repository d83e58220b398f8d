package scripted

import (
	"encoding/base64"
	"encoding/json"
	"strings"
)

// content is a string or a list of parts, as all three APIs allow.
type content []part

type part struct {
	Type    string
	Text    string
	Content content // a Messages tool result
	Source  struct {
		MediaType string `json:"media_type"`
		Data      []byte
	}
	ImageURL imageURL `json:"image_url"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]part)(c))
	}
	*c = content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

func (c content) text() string {
	var texts []string
	for _, p := range c {
		texts = append(texts, p.Text)
	}
	return strings.Join(texts, "\n")
}

// imageURL is a string in Responses and an object in Chat.
type imageURL struct{ URL string }

func (u *imageURL) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &u.URL)
	}
	return json.Unmarshal(data, (*struct{ URL string })(u))
}

func (u imageURL) picture() Picture {
	mediaType, encoded, _ := strings.Cut(strings.TrimPrefix(u.URL, "data:"), ";base64,")
	data, _ := base64.StdEncoding.DecodeString(encoded)
	return Picture{mediaType, data}
}

// resumeFiller is what Claude Code puts in place of a reply that a kill cut off.
const resumeFiller = "No response requested."

func (t *Turn) addMessage(role string, parts content) {
	for _, p := range parts {
		switch {
		case p.Type == "image":
			t.Pictures = append(t.Pictures, Picture(p.Source))
		case p.ImageURL.URL != "":
			t.Pictures = append(t.Pictures, p.ImageURL.picture())
		case p.Type == "tool_result":
			t.add(ToolResult, p.Content.text())
		case role == "user":
			t.add(User, p.Text)
		case role != "assistant":
			t.instruct(p.Text)
		case p.Text != resumeFiller:
			t.add(Assistant, p.Text)
		}
	}
}

type message struct {
	Role    string
	Content content
}

// tool is an offered tool, or a namespace of them.
type tool struct {
	Type, Name string
	Tools      []tool
}

func (t *Turn) offer(tools []tool) {
	for _, offered := range tools {
		switch {
		case offered.Tools != nil:
			t.offer(offered.Tools)
		case offered.Name == "":
			t.Tools = append(t.Tools, offered.Type)
		case offered.Name != "DeferredToolPlaceholder":
			t.Tools = append(t.Tools, offered.Name)
		}
	}
}
