// Typeset the formulas, and let each flipbook's controls step through its frames.

for (const formula of document.querySelectorAll(".math")) {
  // Speaker notes open in a window without KaTeX's styles, where only MathML shows properly.
  const output = formula.closest(".notes") ? "mathml" : "htmlAndMathml";
  const displayMode = formula.classList.contains("block");
  katex.render(formula.textContent, formula, { displayMode, output, throwOnError: false });
  formula.dir = "ltr";
}

for (const book of document.querySelectorAll(".flipbook")) {
  const scenes = JSON.parse(book.dataset.scenes);
  const menu = book.querySelector("select");
  const sliders = [...book.querySelectorAll("input")];
  const tracks = () => scenes[menu?.selectedIndex ?? 0].tracks;

  // Only one slider can be away from its start: the one numbered `moved`, by `steps`.
  let moved = 0, steps = 0;
  function show() {
    if (moved >= tracks().length) moved = steps = 0;
    sliders.forEach((slider, index) => {
      const track = tracks()[index] ?? { name: "", start: 0, frames: [] };
      slider.parentElement.hidden = track.frames.length < 2;
      slider.previousElementSibling.textContent = track.name;
      slider.max = Math.max(0, track.frames.length - 1);
      slider.value = track.start + (index === moved ? steps : 0);
    });
    const frame = tracks()[moved].frames[sliders[moved].value];
    book.querySelector("img").src = frame.picture;
    book.querySelector(".setting").textContent = frame.setting;
    book.querySelector(".read-out").innerHTML = frame.readOut;
  }
  show();
  menu?.addEventListener("input", show);
  sliders.forEach((slider, index) => {
    slider.addEventListener("input", () => {
      [moved, steps] = [index, slider.value - tracks()[index].start];
      show();
    });
    // Fetch the other frames only once a reader reaches for the slider.
    const fetchAll = () => tracks()[index].frames.forEach(frame => {
      frame.image ??= Object.assign(new Image(), { src: frame.picture });
    });
    for (const event of ["pointerenter", "focus"]) slider.addEventListener(event, fetchAll);
  });
}
