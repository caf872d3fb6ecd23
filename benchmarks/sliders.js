// The page's half of the slider benchmark. It runs alone, and saves its results as times.json.
count => {
    const notebook = jupyterapp.shell.currentWidget.content;
    const sleep = ms => new Promise(resolve => setTimeout(resolve, ms));

    // Press an arrow key, and ask Chromium's Element Timing when the result reached the screen.
    async function press(cell, key) {
        const picture = () => cell.querySelector(".jp-OutputArea img");
        const label = () => cell.querySelector(".widget-vbox > .widget-label");
        const shown = () => picture()?.src ?? label()?.textContent;
        const before = shown();
        const painted = new Promise(resolve => new PerformanceObserver((entries, observer) => {
            observer.disconnect();
            resolve(entries.getEntries().at(-1).renderTime);
        }).observe({type: "element"}));
        const watcher = new MutationObserver(() => {
            const now = shown();
            if (!now || now === before) return;
            watcher.disconnect();
            // Text is timed only on its first paint, so the floor's label gets a new element.
            const dot = Object.assign(document.createElement("div"), {textContent: "."});
            dot.style.position = "absolute";
            const timed = picture() ?? label().parentNode.appendChild(dot);
            timed.setAttribute("elementtiming", "move");
        });
        watcher.observe(cell, {subtree: true, childList: true, attributes: true});
        const start = performance.now();
        cell.querySelector(".noUi-handle").dispatchEvent(new KeyboardEvent("keydown", {key}));
        return await painted - start;
    }

    async function presses(index, key, number) {
        await notebook.scrollToItem(index, "center");
        const cell = notebook.widgets[index].node;
        while (!cell.querySelector(".noUi-handle")) await sleep(20);
        await sleep(150);
        const times = [], heights = [];
        for (let k = 0; k < number; k++) {
            await sleep(70 + 17 * k / number);  // at every phase of the screen's refresh
            times.push(await press(cell, key));
            heights.push(cell.offsetHeight);
        }
        return {times, heights};
    }

    async function timeMove() {
        notebook.activeCellIndex = 1;
        await jupyterapp.commands.execute("notebook:run-all-below");
        return [
            await presses(2, "ArrowRight", 9),
            await presses(2, "ArrowLeft", 9),
            await presses(3, "ArrowRight", 5),
            await presses(4, "ArrowRight", 3),
        ];
    }

    sleep(1000).then(async () => {
        const results = [];
        while (results.length < count) results.push(await timeMove());
        const file = {type: "file", format: "text", content: JSON.stringify(results)};
        await jupyterapp.serviceManager.contents.save("saving.json", file);
        await jupyterapp.serviceManager.contents.rename("saving.json", "times.json");
    });
}
