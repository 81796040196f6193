"use strict";(()=>{function s(t,e={},...o){let n=document.createElement(t);for(let[r,i]of Object.entries(e))i!==void 0&&(r.includes("-")?n.setAttribute(r,String(i)):Reflect.set(n,r,i));return n.append(...o.filter(r=>r!==!1&&r!==void 0)),n}var L=`/* The colours and controls of the app's own pages, and of what the runtime draws over a document. */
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
`;var $=`/* Important rules on :host beat the page's, which could otherwise move, hide or restyle the layer. */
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
`;function H(t,e){let o=document.createElement(`htmlclay-${t}`);o.setAttribute("clay","no-save no-snapshot no-watch");let n=new CSSStyleSheet;n.replaceSync(L+$+e);let r=o.attachShadow({mode:"open"});return r.adoptedStyleSheets=[n],document.documentElement.append(o),r}var I=`section {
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
`;var Z=6e3,b=new Map,A;function T(t,e){let o=JSON.stringify(e),n=b.get(t),r=n?.looks===o?n.box:ee(t,e);clearTimeout(n?.timer),A??=H("notices",I).appendChild(s("section",{ariaLabel:"Notices"})),n?n.box!==r&&n.box.replaceWith(r):A.append(r),b.set(t,{box:r,looks:o}),e.sticky||O(t)}function R(t){let e=b.get(t);clearTimeout(e?.timer),e?.box.remove(),b.delete(t)}function O(t){let e=b.get(t);e&&(e.timer=setTimeout(()=>{e.box.matches(":hover, :focus-within")?O(t):R(t)},Z))}function ee(t,{text:e,tone:o,actions:n=[]}){return s("div",{className:`panel notice ${o}`,role:o==="info"?"status":"alert"},s("p",{},e),...n.map(te),s("button",{className:"dismiss",ariaLabel:"Dismiss",onclick:()=>R(t)},"\u2715"))}function te({label:t,href:e,run:o}){let n=()=>o?.();return e?s("a",{className:"button",href:e,target:"_blank",onclick:n},t):s("button",{onclick:n},t)}function w(t,e){return`${t}?${new URLSearchParams(Object.entries(e).map(([o,n])=>[o,String(n)]))}`}async function x(t,e){let o=await fetch(t,e).catch(()=>{throw new Error("htmlclay is not running. Start it and try again.")}),n=await o.json();if(!o.ok)throw new Error(n.msg);return n}async function V(t){try{let e=await x("/api/action",{method:"POST",headers:{"Content-Type":"application/json"},body:JSON.stringify(t)});return T("action",{tone:"info",text:e.message}),e}catch(e){T("action",{tone:"error",sticky:!0,text:e.message});return}}var ne=new Intl.DateTimeFormat(void 0,{timeStyle:"medium"}),oe=new Intl.DateTimeFormat(void 0,{dateStyle:"medium",timeStyle:"medium"});function E(t){return t.split(/[/\\]/).pop()??t}function y(t){let e=new Date(t);return(e.toDateString()===new Date().toDateString()?ne:oe).format(e)}function g(t,e){return`${t.toLocaleString()} ${e}${t===1?"":"s"}`}var C={same:200,added:5e3,removed:5e3},re=1e5,ie=1500,se={same:"span",added:"ins",removed:"del"};function P(t){let e=s("div",{className:"diff",role:"region",ariaLabel:"Changes to the source",tabIndex:0});return e.append(...D(t,0)),e}function D(t,e){let o=e+ie,n=t.slice(e,o).flatMap((r,i)=>{let u=e+i,[a,l]=[u>0,u<t.length-1].map(v=>v||r.kind!=="same"?C[r.kind]:0);return F(r,a,l)});return o<t.length?[...n,_("Show more changes",()=>D(t,o))]:n}function F({kind:t,text:e},o,n){let r=J=>s(se[t],{},J);if(e.length<o+n+C.same)return[r(e)];let i=e.slice(0,o).replace(/(?<=\n)[^\n]*$|[\ud800-\udbff]$/,""),u=e.slice(e.length-n).replace(/^[^\n]*\n|^[\udc00-\udfff]/,""),a=e.slice(i.length,e.length-u.length),l=a.split(`
`).length-1,v=t==="same"?"unchanged":`more ${t}`,K=l>1?g(l,`${v} line`):g(a.length,`${v} character`),G=()=>F({kind:t,text:a},re,0);return[r(i),_(`Show ${K}`,G),r(u)]}function _(t,e){let o=s("button",{},t);return o.onclick=()=>{o.parentElement?.focus({preventScroll:!0}),o.replaceWith(...e())},o}function c(t){return document.getElementById(t)}function f(t,e){t.textContent!==e&&(t.textContent=e)}function j(t,e,o){let n=new Map;return r=>{let i=new Map((r??[]).map(a=>[e(a),a]));for(let[a,{root:l}]of n)i.has(a)||(ae(l),l.remove());n=new Map([...i].map(([a,l])=>[a,n.get(a)??o(l)]));let u=t.firstElementChild;for(let[a,l]of n)l.update?.(i.get(a)),l.root===u?u=u.nextElementSibling:t.insertBefore(l.root,u)}}function ae(t){t.contains(document.activeElement)&&t.parentElement?.closest(".file, section")?.querySelector("h2, h3 a")?.focus({preventScroll:!0})}var p=60,q=5,ce={opened:"As it was opened",page:"Edited in the page",program:"Edited by a program",outside:"Changed outside",merge:"Edits merged",undo:"Undo",restore:"Restored"};function k({who:t,text:e}){return t==="program"&&e?`\u201C${e}\u201D`:(ce[t]??t)+(e?`: \u201C${e}\u201D`:"")}var S=class{constructor(e,o){this.list=e;this.onSelect=o;e.append(this.track),e.onscroll=()=>this.draw(),e.onkeydown=n=>this.handleKey(n),new ResizeObserver(()=>this.draw()).observe(e)}list;onSelect;versions=[];selected=0;track=s("div");showRows=j(this.track,e=>String(this.versions[e].number),e=>this.row(this.versions[e]));show(e,o){this.versions=e,this.track.style.height=`${e.length*p}px`,this.select(e.findIndex(n=>n.number===o))}select(e){this.selected=Math.max(0,Math.min(e,this.versions.length-1));let o=this.selected*p;this.list.scrollTop=Math.min(o,Math.max(this.list.scrollTop,o+p-this.list.clientHeight)),this.draw(),this.list.setAttribute("aria-activedescendant",`version-${this.versions[this.selected].number}`),this.onSelect(this.versions[this.selected])}handleKey(e){let o=Math.floor(this.list.clientHeight/p),n={ArrowUp:-1,ArrowDown:1,PageUp:-o,PageDown:o,Home:-1/0,End:1/0};e.key in n&&(e.preventDefault(),this.select(this.selected+n[e.key]))}draw(){let e=Math.floor(this.list.scrollTop/p)-q,o=Math.ceil(this.list.clientHeight/p)+2*q,n=[this.selected,...Array.from({length:o},(r,i)=>e+i)];this.showRows(n.filter(r=>r in this.versions).sort((r,i)=>r-i))}row(e){let o=[`#${e.number}`,y(e.time),e.command].filter(Boolean).join(" \xB7 "),n=s("div",{id:`version-${e.number}`,role:"option","data-who":e.who},s("span",{className:"one-line"},k(e)),s("span",{className:"muted one-line"},o));return n.style.height=`${p}px`,{root:n,update:i=>{n.style.top=`${i*p}px`,n.ariaSelected=String(i===this.selected),n.ariaPosInSet=String(i+1),n.ariaSetSize=String(this.versions.length),n.onclick=()=>this.select(i)}}}};var B=new URLSearchParams(location.search),m=B.get("file")??"",le=new S(c("timeline"),de),h=[],d=Number(B.get("version")),M=new AbortController;async function N(){try{if(!m)throw new Error("Choose a file on the home page to see its history.");let t=await x(w("/api/history",{file:m}))??[];if(!t.length)throw new Error("This file has no history yet. Versions are kept from when it is first opened.");if(U(""),t[0].number===h[0]?.number)return;h=t,f(c("about"),`${m} \xB7 ${g(h.length,"version")}`),le.show(h,d)}catch(t){U(t.message)}}function U(t){f(c("trouble"),t),c("trouble").hidden=!t,c("history").hidden=!!t}function de(t){d=t.number,history.replaceState(null,"",w("/history",{file:m,version:d}));let e=[`Version ${d}`,t===h[0]&&"latest",y(t.time),t.command,g(t.size,"byte")];f(c("heading"),k(t)),f(c("facts"),e.filter(Boolean).join(" \xB7 ")),W()}async function W(){M.abort(),M=new AbortController;let{signal:t}=M,e=await me(t).catch(o=>s("p",{className:"problem"},o.message));t.aborted||c("content").replaceChildren(e)}async function me(t){let e=c("views").querySelector(":checked")?.value;if(e==="preview"){let r=s("iframe",{title:`Version ${d}, without its scripts`});return r.setAttribute("sandbox",""),r.src=w("/api/version",{file:m,version:d}),r}if(e==="changes"&&d===h.at(-1)?.number)return z("This is the oldest version, so there is nothing to compare it with. Preview shows it.");let n=await x(w("/api/diff",{file:m,...e==="since"?{from:d,to:0}:{to:d}}),{signal:t})??[];return n.some(({kind:r})=>r!=="same")?P(n):z(e==="since"?"The file is the same as this version.":"This version is the same as the one before.")}function z(t){return s("p",{className:"muted"},t)}c("views").onchange=W;c("restore").onclick=async()=>{await V({verb:"restore",path:m,version:d})&&(d=0,h=[],await N())};m&&(f(c("name"),`History of ${E(m)}`),f(c("about"),m),document.title=`${E(m)} \xB7 History`);addEventListener("focus",N);N();})();
