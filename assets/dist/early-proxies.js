"use strict";(()=>{document.currentScript?.remove();var e=[];Object.defineProperty(self,Symbol.for("htmlclay.proxies"),{value:e});self.Proxy=new Proxy(Proxy,{construct(r,[o,c]){let t=new r(o,c);return typeof o=="object"&&e.length<1e4&&e.push(new WeakRef(t)),t}});})();
//# sourceURL=htmlclay
