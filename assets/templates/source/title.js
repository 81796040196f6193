// The title follows the heading.
addEventListener("input", ({ target }) => {
  const heading = document.querySelector("h1");
  const words = heading?.textContent.replace(/\s+/g, " ").trim();
  if (target === heading && words) document.title = words;
});
