"use strict";(()=>{var r=performance.now()+1e3;document.currentScript?.remove();var n=fetch;self.fetch=async(e,o)=>URL.parse(e instanceof Request?e.url:e,document.baseURI)?.href.startsWith(`${location.origin}/_/`)?n(e,{...o,credentials:"same-origin"}):n(e,o);})();
//# sourceURL=htmlclay
