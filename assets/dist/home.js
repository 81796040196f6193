"use strict";(()=>{function n(e,t={},...r){let o=document.createElement(e);for(let[i,c]of Object.entries(t))c!==void 0&&(i.includes("-")?o.setAttribute(i,String(c)):Reflect.set(o,i,c));return o.append(...r.filter(i=>i!==!1&&i!==void 0)),o}var M=`/* The colours and controls of the app's own pages, and of what the runtime draws over a document. */
:root,
:host {
  color-scheme: light dark;
  --page: light-dark(#faf7f2, #191715);
  --surface: light-dark(#ffffff, #252220);
  --sunken: light-dark(#f3eee7, #302c29);
  --text: light-dark(#29231e, #efe9e2);
  --muted: light-dark(#6a6058, #b3a99f);
  --line: light-dark(#e2d9ce, #443e39);
  --accent: light-dark(#a8431c, #f5a37c);
  --on-accent: light-dark(#ffffff, #2a1206);
  --accent-soft: light-dark(#fbeadf, #43291c);
  --success: light-dark(#1c6637, #8fdba7);
  --success-soft: light-dark(#dcf3e2, #1c3a27);
  --warning: light-dark(#7a5200, #f0c56a);
  --warning-soft: light-dark(#fdf1d2, #3d3214);
  --error: light-dark(#a51f2a, #ffa5a5);
  --error-soft: light-dark(#fde6e6, #482123);
  --shadow: 0 1px 2px #0000001a, 0 8px 28px #00000026;
  --radius: 10px;
  --font: system-ui, sans-serif;
  --mono: ui-monospace, "SF Mono", Consolas, "DejaVu Sans Mono", monospace;
}

* {
  box-sizing: border-box;
}

[hidden] {
  /* biome-ignore lint/complexity/noImportantStyles: it must beat every rule that sets display. */
  display: none !important;
}

:focus-visible {
  outline: 2px solid var(--accent);
  outline-offset: 2px;
}

a {
  color: var(--accent);
  text-underline-offset: 0.15em;
}

code {
  font: 0.9em var(--mono);
}

button,
.button,
input,
select,
textarea {
  padding: 0.35em 0.8em;
  border: 1px solid var(--line);
  border-radius: 7px;
  background: var(--surface);
  color: var(--text);
  font: inherit;
}

button,
.button {
  font-weight: 500;
  text-decoration: none;
  white-space: nowrap;
  cursor: pointer;
}

:is(button, .button):where(:hover) {
  background: var(--sunken);
}

button:disabled {
  opacity: 0.55;
  cursor: default;
}

:is(button, .button).primary {
  border-color: var(--accent);
  background: var(--accent);
  color: var(--on-accent);
}

::placeholder {
  color: var(--muted);
}
`;var E=`/* Important rules on :host beat the page's, which could otherwise move, hide or restyle the layer. */
/* biome-ignore-all lint/complexity/noImportantStyles: see above. */
:host {
  all: initial !important;
  position: absolute !important;
  top: 0 !important;
  left: 0 !important;
  z-index: 2147483647 !important;
  color: var(--text) !important;
  color-scheme: light dark !important;
  font: 14px / 1.45 var(--font) !important;
}

@media print {
  :host {
    display: none !important;
  }
}

.panel {
  border: 1px solid var(--line);
  border-radius: var(--radius);
  background: var(--surface);
  box-shadow: var(--shadow);
}
`;function L(e,t){let r=document.createElement(`htmlclay-${e}`);r.setAttribute("clay","no-save no-snapshot no-watch");let o=new CSSStyleSheet;o.replaceSync(M+E+t);let i=r.attachShadow({mode:"open"});return i.adoptedStyleSheets=[o],document.documentElement.append(r),i}var O=`section {
  position: fixed;
  bottom: 16px;
  left: 16px;
  display: grid;
  gap: 8px;
  justify-items: start;
  max-width: min(520px, 100vw - 32px);
}

.notice {
  display: flex;
  gap: 8px;
  align-items: center;
  padding: 8px 8px 8px 14px;
  border-left: 4px solid var(--accent);
}

.warning {
  border-left-color: var(--warning);
}

.error {
  border-left-color: var(--error);
}

p {
  max-height: 40vh;
  margin: 0;
  overflow: auto;
  overflow-wrap: anywhere;
  white-space: pre-line;
}

.dismiss {
  padding-inline: 0.6em;
  border-color: transparent;
  color: var(--muted);
}
`;var X=6e3,b=new Map,R;function x(e,t){let r=JSON.stringify(t),o=b.get(e),i=o?.looks===r?o.box:Z(e,t);clearTimeout(o?.timer),R??=L("notices",O).appendChild(n("section",{ariaLabel:"Notices"})),o?o.box!==i&&o.box.replaceWith(i):R.append(i),b.set(e,{box:i,looks:r}),t.sticky||H(e)}function q(e){let t=b.get(e);clearTimeout(t?.timer),t?.box.remove(),b.delete(e)}function H(e){let t=b.get(e);t&&(t.timer=setTimeout(()=>{t.box.matches(":hover, :focus-within")?H(e):q(e)},X))}function Z(e,{text:t,tone:r,actions:o=[]}){return n("div",{className:`panel notice ${r}`,role:r==="info"?"status":"alert"},n("p",{},t),...o.map(ee),n("button",{className:"dismiss",ariaLabel:"Dismiss",onclick:()=>q(e)},"\u2715"))}function ee({label:e,href:t,run:r}){let o=()=>r?.();return t?n("a",{className:"button",href:t,target:"_blank",onclick:o},e):n("button",{onclick:o},e)}function $(e,t){return`${e}?${new URLSearchParams(Object.entries(t).map(([r,o])=>[r,String(o)]))}`}async function te(e,t){let r=await fetch(e,t).catch(()=>{throw new Error("htmlclay is not running. Start it and try again.")}),o=await r.json();if(!r.ok)throw new Error(o.msg);return o}async function f(e){try{let t=await te("/api/action",{method:"POST",headers:{"Content-Type":"application/json"},body:JSON.stringify(e)});return x("action",{tone:"info",text:t.message}),t}catch(t){x("action",{tone:"error",sticky:!0,text:t.message});return}}var ne=1e3;function w(e){let t=new WebSocket(`ws://${location.host}/api/status`);t.onmessage=({data:r})=>e(JSON.parse(r)),t.onclose=()=>{e(void 0),setTimeout(()=>w(e),ne)}}function F(e){return/^[\w./@%+=:,-]+$/.test(e)?e:`'${e.replaceAll("'","'\\''")}'`}var oe=new Intl.DateTimeFormat(void 0,{timeStyle:"medium"}),re=new Intl.DateTimeFormat(void 0,{dateStyle:"medium",timeStyle:"medium"});function I(e){return e.split(/[/\\]/).pop()??e}function C(e){let t=new Date(e);return(t.toDateString()===new Date().toDateString()?oe:re).format(t)}function A(e){let t=Math.max(0,Math.floor((Date.now()-Date.parse(e))/1e3));return t<60?`${t} s`:`${Math.floor(t/60)} min ${t%60} s`}function D(e,t){return`${e.toLocaleString()} ${t}${e===1?"":"s"}`}function m(e){return document.getElementById(e)}function l(e,t){e.textContent!==t&&(e.textContent=t)}function g(e,t){t||P(e),e.hidden=!t}function p(e,t,r){let o=new Map;return i=>{let c=new Map((i??[]).map(a=>[t(a),a]));for(let[a,{root:d}]of o)c.has(a)||(P(d),d.remove());o=new Map([...c].map(([a,d])=>[a,o.get(a)??r(d)]));let u=e.firstElementChild;for(let[a,d]of o)d.update?.(c.get(a)),d.root===u?u=u.nextElementSibling:e.insertBefore(d.root,u)}}function P(e){e.contains(document.activeElement)&&e.parentElement?.closest(".file, section")?.querySelector("h2, h3 a")?.focus({preventScroll:!0})}function h(e,t){return n("button",{onclick:()=>f(t)},e)}function V({path:e,historyUrl:t}){let r=n("a",{target:"_blank"}),o=n("span"),i=n("p",{className:"problem"}),c=n("p",{className:"problem"}),[u,a]=[n("code"),n("time",{className:"muted"})],d=v(j(),n("p",{className:"grow"},u),a,h("Detach",{verb:"detach",path:e})),N=n("details",{},n("summary",{className:"muted"},"No program is attached"),n("code",{className:"command"},`htmlclay wire serve ${F(e)} -- YOUR-COMMAND`)),S=n("ul",{className:"requests",ariaLabel:"Requests"}),z=p(S,({id:s})=>s,({id:s})=>ie(e,s)),T=n("p",{className:"grow one-line"}),k=v(T,h("Undo",{verb:"undo",path:e})),J=n("li",{className:"card file"},v(n("div",{className:"grow"},n("h3",{},r),n("p",{className:"muted"},e," \xB7 ",o)),n("a",{className:"button",href:t},"History"),h("Close",{verb:"close",path:e})),i,N,d,S,c,k);function G(s){l(r,s.label),r.href=s.url,l(o,s.tabs?D(s.tabs,"tab"):"no tab"),l(i,s.problem??""),g(i,!!s.problem),l(u,s.handler?.command??""),l(a,s.handler?`since ${C(s.handler.since)}`:""),g(d,!!s.handler),g(N,!s.handler),z(s.requests),l(c,s.failure?`${se(s.failure.text)} failed: ${s.failure.error}`:""),g(c,!!s.failure),l(T,`Last change: ${s.undo}`),g(k,!!s.undo)}return{root:J,update:G}}function ie(e,t){let r=n("p",{className:"one-line"}),o=n("p",{className:"muted one-line"}),i=n("time",{className:"muted"}),c=n("li",{className:"bar request"},j(),n("div",{className:"grow"},r,o),i,h("Cancel",{verb:"cancel",path:e,request:t}));function u(a){l(r,a.text||"A request"),r.title=a.text,l(o,a.status||"Waiting for the program"),l(i,A(a.started))}return{root:c,update:u}}var v=(...e)=>n("div",{className:"bar"},...e),j=()=>n("span",{className:"dot"}),se=e=>e?`\u201C${e}\u201D`:"A request";var y=e=>e,ae=p(m("files"),({path:e})=>e,V),ce=p(m("problems"),y,e=>({root:n("li",{className:"problem"},e)})),le=p(m("recent"),y,e=>({root:n("li",{className:"bar"},n("div",{className:"grow"},n("p",{},I(e)),n("p",{className:"muted"},e)),n("a",{className:"button",href:$("/history",{file:e})},"History"),n("button",{onclick:()=>_(e)},"Open"))})),me=p(m("trusted"),y,e=>({root:n("li",{className:"bar"},n("p",{className:"grow"},e),h("Stop trusting",{verb:"untrust",path:e}))})),B=0;function W(e){clearTimeout(B),m("gone").hidden=!!e,m("running").hidden=!e,m("quit").hidden=!e,document.title=e?"htmlclay":"htmlclay is not running",l(m("about"),e?`Version ${e.version} \xB7 process ${e.pid}`:""),e&&(ce(e.problems),ae(e.files),le(e.recent),me(e.trusted),e.files?.some(t=>t.requests?.length)&&(B=setTimeout(()=>W(e),1e3)))}async function _(e){let t=await f({verb:"open",path:e});return t?.url&&open(t.url,"_blank","noopener"),t}function U(e,t){e.onsubmit=async r=>{r.preventDefault(),await t(String(new FormData(e).get("path")).trim())&&e.reset()}}U(m("open"),_);U(m("trust"),e=>f({verb:"trust",path:e}));m("quit").onclick=()=>f({verb:"quit"});w(W);})();
