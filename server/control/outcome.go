package control

// Outcome is what a page is told of its call, over HTTP or on its socket.
type Outcome struct {
	OK      bool   `json:"ok"`
	Error   string `json:"error,omitempty"`
	Msg     string `json:"msg"`
	MsgType string `json:"msgType,omitempty"`
	Code    string `json:"code,omitempty"`
	Etag    string `json:"etag,omitempty"`
	SaveID  string `json:"saveId,omitempty"`
}

// Success reports a call that worked.
func Success(msg string) Outcome { return Outcome{OK: true, Msg: msg, MsgType: "success"} }

// Failed reports a call that did not.
func Failed(msg string) Outcome { return Outcome{Error: msg, Msg: msg, MsgType: "error"} }
