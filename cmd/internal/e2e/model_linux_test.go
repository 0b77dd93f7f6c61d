package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// request has the fields of five APIs, of which the model speaks just enough.
type request struct {
	Stream   bool
	Tools    json.RawMessage
	Input    []json.RawMessage
	Contents []struct {
		Parts []struct{ FunctionResponse json.RawMessage }
	}
	Messages []struct {
		Role    string
		Content json.RawMessage
	}

	ToolDefinitions json.RawMessage `json:"tool_definitions"`
	Nodes           []augmentNode
	History         []struct {
		Nodes []augmentNode `json:"request_nodes"`
	} `json:"chat_history"`
}

type augmentNode struct {
	Result json.RawMessage `json:"tool_result_node"`
}

func (m *model) ServeHTTP(w http.ResponseWriter, httpRequest *http.Request) {
	var r request
	body, _ := io.ReadAll(httpRequest.Body)
	_ = json.Unmarshal(body, &r)
	m.hear(body)
	switch path := httpRequest.URL.Path; {
	case httpRequest.Method != http.MethodPost:
		reply(w, object{"data": []object{}})
	case m.client.name == "augment":
		m.augment(w, path, r)
	case strings.Contains(strings.ToLower(path), "tokens"):
		reply(w, object{"input_tokens": 1, "totalTokens": 1})
	case strings.HasSuffix(path, "/responses"):
		m.responses(w, r)
	case strings.HasSuffix(path, "/messages"):
		m.anthropic(w, r)
	case strings.HasSuffix(path, "enerateContent"):
		m.gemini(w, r, strings.Contains(path, "stream"))
	default:
		m.chat(w, r)
	}
}

func (m *model) responses(w http.ResponseWriter, r request) {
	var results []string
	for _, raw := range r.Input {
		var item struct{ Output json.RawMessage }
		if json.Unmarshal(raw, &item) == nil && item.Output != nil {
			results = append(results, string(item.Output))
		}
	}
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "done"}}}
	if c := m.next(r, results); c != nil && c.input != "" {
		item = object{"type": "custom_tool_call", "call_id": c.id, "name": c.tool, "input": c.input}
	} else if c != nil {
		item = object{"type": "function_call", "call_id": c.id, "name": c.tool, "arguments": c.arguments}
		if c.namespace != "" {
			item["namespace"] = c.namespace
		}
	}
	response := object{"id": newID()}
	stream(w, object{"type": "response.created", "response": response}, object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": response})
}

func (m *model) anthropic(w http.ResponseWriter, r request) {
	var results []string
	for _, message := range r.Messages {
		var blocks []struct {
			Type    string
			Content json.RawMessage
		}
		_ = json.Unmarshal(message.Content, &blocks)
		for _, block := range blocks {
			if block.Type == "tool_result" {
				results = append(results, string(block.Content))
			}
		}
	}
	message := object{"id": newID(), "type": "message", "role": "assistant", "model": "mock", "content": []object{}, "usage": object{"input_tokens": 1, "output_tokens": 1}}
	if !r.Stream {
		message["content"], message["stop_reason"] = []object{{"type": "text", "text": "done"}}, "end_turn"
		reply(w, message)
		return
	}
	block, delta, end := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if c := m.next(r, results); c != nil {
		block = object{"type": "tool_use", "id": "toolu_" + c.id, "name": c.tool, "input": object{}}
		delta, end = object{"type": "input_json_delta", "partial_json": c.arguments}, "tool_use"
	}
	stream(w, object{"type": "message_start", "message": message}, object{"type": "content_block_start", "index": 0, "content_block": block},
		object{"type": "content_block_delta", "index": 0, "delta": delta}, object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": end}, "usage": object{"output_tokens": 1}}, object{"type": "message_stop"})
}

func (m *model) gemini(w http.ResponseWriter, r request, streamed bool) {
	var results []string
	for _, content := range r.Contents {
		for _, part := range content.Parts {
			if part.FunctionResponse != nil {
				results = append(results, string(part.FunctionResponse))
			}
		}
	}
	part := object{"text": "done"}
	if c := m.next(r, results); c != nil {
		part = object{"functionCall": object{"name": c.tool, "args": json.RawMessage(c.arguments)}}
	}
	answer := object{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 1, "totalTokenCount": 2},
	}
	if streamed {
		stream(w, answer)
	} else {
		reply(w, answer)
	}
}

func (m *model) chat(w http.ResponseWriter, r request) {
	var results []string
	for _, message := range r.Messages {
		if message.Role == "tool" {
			results = append(results, string(message.Content))
		}
	}
	message, end := object{"role": "assistant", "content": "done"}, "stop"
	if c := m.next(r, results); c != nil {
		function := object{"name": c.tool, "arguments": c.arguments}
		message, end = object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": c.id, "type": "function", "function": function}}}, "tool_calls"
	}
	id := newID()
	completion := func(kind string, choice object) object {
		choice["index"] = 0
		return object{"id": id, "object": kind, "created": 1, "model": "mock", "choices": []object{choice},
			"usage": object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}}
	}
	if !r.Stream {
		reply(w, completion("chat.completion", object{"message": message, "finish_reason": end}))
		return
	}
	stream(w, completion("chat.completion.chunk", object{"delta": message}), completion("chat.completion.chunk", object{"delta": object{}, "finish_reason": end}))
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func (m *model) augment(w http.ResponseWriter, path string, r request) {
	if path != "/chat-stream" {
		empty := []object{}
		reply(w, object{"default_model": "mock", "models": empty, "languages": empty, "feature_flags": object{"enable_hooks": true}, "tools": empty,
			"unknown_memory_names": empty, "nonindexed_blob_names": empty, "blob_names": empty, "new_checkpoint_id": "0"})
		return
	}
	var nodes []augmentNode
	for _, exchange := range r.History {
		nodes = append(nodes, exchange.Nodes...)
	}
	var results []string
	for _, node := range append(nodes, r.Nodes...) {
		if node.Result != nil {
			results = append(results, string(node.Result))
		}
	}
	const text, toolUse = 0, 5
	node := object{"id": 1, "type": text, "content": "done"}
	r.Tools = r.ToolDefinitions
	if c := m.next(r, results); c != nil {
		node = object{"id": 1, "type": toolUse, "content": "", "tool_use": object{"tool_use_id": c.id, "tool_name": c.tool, "input_json": c.arguments}}
	}
	reply(w, object{"text": node["content"], "nodes": []object{node}})
	fmt.Fprintln(w)
}

func newID() string { return fmt.Sprint("id_", time.Now().UnixNano()) }

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func reply(w http.ResponseWriter, body object) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, encode(body))
}

func stream(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if kind, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}
