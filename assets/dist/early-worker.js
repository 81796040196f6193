"use strict";(()=>{var{prototype:s}=Reflect.get(self,"FetchEvent"),{respondWith:d}=s;s.respondWith=function(t){let{url:n,destination:i,method:c}=this.request,{origin:r,pathname:h}=new URL(n),e=r===location.origin;if(e&&(i==="document"||h.startsWith("/_/")))return;let p=()=>t,u=e&&c==="GET"&&fetch(this.request.clone()).then(o=>o.ok?o:t,p);d.call(this,u||t)};})();
//# sourceURL=htmlclay
