"use strict";(()=>{var n=/^(document|script|style|image)$/;addEventListener("fetch",t=>{let{url:e,destination:i}=Reflect.get(t,"request"),{origin:o,pathname:s}=new URL(e);o===location.origin&&(n.test(i)||/^\/_\/|\.(html?|htmlclay|json|csv|md|txt)$/i.test(s))&&t.stopImmediatePropagation()});})();
//# sourceURL=htmlclay
