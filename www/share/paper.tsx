// On paper the figure is an SVG, which is sharp at any size and needs no frame to have been drawn first.

import type { Handout } from "core";
import { type JSX, render } from "preact";
import type { Session } from "../lens/session";
import { markup } from "../lesson/prose";

const drawing = (svg: string): HTMLElement => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;

function Leaf({ heading, prose, svg, caption, question }: Handout): JSX.Element {
  return (
    <section>
      <h2>{heading}</h2>
      {markup(prose)}
      {svg && <div ref={(node) => node?.replaceChildren(drawing(svg))} />}
      <p>{caption}</p>
      {question && (
        <div class="asked">
          <b>{markup(question.prompt)}</b>
          {question.options.map(([text]) => (
            <p>◯ {markup(text)}</p>
          ))}
          {question.hint && <p>{question.hint}</p>}
          {question.entry && <p class="blank" />}
        </div>
      )}
    </section>
  );
}

export function printOnPaper(root: ShadowRoot, session: Session, signal: AbortSignal): void {
  let paper: HTMLElement | undefined;

  function prepare(): void {
    if (session.crashed) return;
    paper?.remove();
    const leaves = session.lens.handout();
    paper = Object.assign(document.createElement(leaves ? "article" : "figure"), {
      className: leaves ? "handout" : "paper",
    });
    if (leaves) {
      render([<h1>{session.lens.page(false).title}</h1>, leaves.map(Leaf)], paper);
    } else {
      const [svg, page] = [drawing(session.lens.printed()), session.lens.page(false)];
      paper.append(
        svg,
        Object.assign(document.createElement("figcaption"), { textContent: page.broken?.[1] ?? page.sentence }),
      );
    }
    // An element's box has room for one figure, so the host is told to grow.
    root.host.toggleAttribute("data-handout", !!leaves);
    root.append(paper);
  }

  function tidy(): void {
    paper?.remove();
    root.host.removeAttribute("data-handout");
    session.redraw();
  }

  addEventListener("beforeprint", prepare, { signal });
  addEventListener("afterprint", tidy, { signal });
}
