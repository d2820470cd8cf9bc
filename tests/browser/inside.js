// Checks that a page runs on itself, since Playwright can drive neither a stock Firefox nor WebKitGTK.
// Each gives a value that engines.spec.mjs judges.

const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

async function until(find) {
  for (let tries = 0; tries < 1000; tries++) {
    const found = find();
    if (found) return found;
    await sleep(25);
  }
  throw new Error(`Gave up on ${find}`);
}

/** The page, in a frame. */
class Lens {
  static async open(scenario, folder = "dist") {
    document.querySelector("iframe")?.remove();
    const frame = Object.assign(document.createElement("iframe"), {
      width: 960,
      height: 540,
      src: `/${folder}/index.html#${scenario}`,
    });
    document.body.append(frame);
    const lens = Object.assign(new Lens(), { frame });
    await lens.says("");
    return lens;
  }

  get window() {
    return this.frame.contentWindow;
  }

  get element() {
    return this.window.document.querySelector("bayes-lens");
  }

  find(selector) {
    return this.element?.shadowRoot?.querySelector(selector);
  }

  says(words) {
    const sentence = () => this.find(".lens[aria-busy=false] .sentence")?.textContent;
    return until(() => sentence()?.includes(words) && sentence());
  }

  async press(label) {
    (
      await until(() =>
        [...this.element.shadowRoot.querySelectorAll("button")].find(
          (it) => (it.getAttribute("aria-label") ?? it.textContent) === label,
        ),
      )
    ).click();
  }

  async touch(places) {
    const canvas = this.find("canvas");
    const box = canvas.getBoundingClientRect();
    for (const [index, [across, down]] of [...places, places.at(-1)].entries()) {
      const type = index === 0 ? "pointerdown" : index < places.length ? "pointermove" : "pointerup";
      const [clientX, clientY] = [box.x + across * box.width, box.y + down * box.height];
      canvas.dispatchEvent(
        new this.window.PointerEvent(type, { clientX, clientY, pointerType: "touch", isPrimary: true, bubbles: true }),
      );
      await sleep(30);
    }
  }
}

const DRAWN = "prior=drawn(0:1,1:1)";

const CHECKS = {
  async slider() {
    const lens = await Lens.open("successes=7");
    const slider = lens.find("[data-id=successes] [type=range]");
    slider.value = 9;
    slider.dispatchEvent(new Event("input"));
    return await lens.says("about 79%");
  },
  async colours() {
    const canvas = (await Lens.open("view=predict")).find("canvas");
    await sleep(200);
    return new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer))
      .size;
  },
  async isPaintedBy() {
    const lens = await Lens.open(DRAWN);
    await sleep(200);
    const isPainted = async (places) => {
      await lens.touch(places);
      return !lens.element.scenario.includes(DRAWN);
    };
    return {
      scroll: await isPainted([
        [0.5, 0.5],
        [0.502, 0.3],
      ]),
      stroke: await isPainted([
        [0.4, 0.5],
        [0.6, 0.4],
      ]),
    };
  },
  seeded: async () => (await Lens.open("view=compare&compare=repeated&seed=5")).says("long run"),
  chains: async () => (await Lens.open("view=compute&method=metropolis&watch=traces&seed=5")).says("proposals"),
  inWorker: async () => (await Lens.open("model=logistic")).says("slope"),
  withoutWorker: async () => (await Lens.open("model=logistic", "strict")).says("slope"),
  async pastedAndReloaded() {
    const lens = await Lens.open("model=normal");
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", `Name\tScore\r\n${'"Lee, A"\t1 234,5\r\nBo\t987,5\r\n'.repeat(1000)}`);
    clipboardData.setData("text/html", "<table><tr><td>Name<td>Score<tr><td>Lee, A<td>1&nbsp;234,5</table>");
    // Firefox empties the clipboard of a ClipboardEvent that a script makes.
    lens
      .find("canvas")
      .dispatchEvent(
        Object.assign(new lens.window.Event("paste", { bubbles: true, composed: true }), { clipboardData }),
      );
    const pasted = await lens.says("Score");
    await until(() => sessionStorage.length > 0 && lens.window.location.hash.includes("Score"));
    const before = lens.element;
    lens.window.location.reload();
    await until(() => lens.element !== before && lens.element?.scenario?.includes("data=1234.5,987.5"));
    sessionStorage.clear();
    return pasted;
  },
  async lessonAnsweredAndReloaded() {
    const lens = await Lens.open("lesson=first&page=2");
    lens.find("[role=radiogroup] label:nth-child(2) input").click();
    await lens.press("Answer");
    await lens.says("75%");
    const again = await Lens.open("lesson=first&page=2");
    const verdict = again.find(".outcome b")?.textContent;
    localStorage.clear();
    return verdict;
  },
  async addressAfterQuickSteps() {
    const lens = await Lens.open("source=simulated&simulate=500&truth=0.5&step=0&view=learn");
    for (let step = 0; step < 230; step++) await lens.press("Step");
    return await until(() => lens.window.location.hash.match(/step=230/)?.[0]);
  },
};

const results = {};
for (const [name, check] of Object.entries(CHECKS)) results[name] = await check().catch(String);
await fetch("/results", { method: "POST", body: JSON.stringify(results) });
