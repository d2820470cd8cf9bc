// <bayes-lens>: a session, a shadow root, and their life cycle.

import { render } from "preact";
import { followAddress, homeOf, isFramed, linkTo } from "./address";
import { bestCore, firstCore } from "./engine/core";
import { formOf } from "./lens/form";
import { shareInput, undoKeys } from "./lens/keyboard";
import { Layout } from "./lens/layout";
import { Crash, NoStart } from "./lens/messages";
import { Screen } from "./lens/screen";
import { type Host, Session } from "./lens/session";
import { colours, styles } from "./lens/theme";
import type { BayesLensElement } from "./package/index";
import { takePastes } from "./share/files";
import { printOnPaper } from "./share/paper";
import { keepInTab } from "./sheet/keeping";

/** Constructed sheets are shared by all elements, and no Content-Security-Policy objects to them. */
function sheet(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

export function defineElement(): void {
  let sheets: CSSStyleSheet[] | undefined;

  class Element extends HTMLElement implements BayesLensElement {
    static observedAttributes = ["scenario"];
    #root = this.attachShadow({ mode: "open" });
    /** The state while there is no session: before the core loads, and after removal. */
    #text = "";
    #original = "";
    #session: Session | null = null;
    #stop = new AbortController();

    constructor() {
      super();
      this.#root.adoptedStyleSheets = [base];
      // Whatever is inside the element stands in for it until it is drawn.
      render(<slot />, this.#root);
    }

    get scenario(): string {
      return this.#session?.text() ?? this.#text;
    }

    set scenario(text: string) {
      this.#text = this.#original = String(text);
      if (!this.#session) return;
      this.#session.original = this.#text;
      this.#session.open(this.#text);
    }

    attributeChangedCallback(_name: string, _old: string | null, text: string | null): void {
      this.scenario = text ?? "";
    }

    connectedCallback(): void {
      // A value set before the element was defined hides the accessor.
      const early = Object.getOwnPropertyDescriptor(this, "scenario");
      if (early && Reflect.deleteProperty(this, "scenario")) this.scenario = early.value;
      if (bestCore) this.#start();
      else this.#startOnceFetched();
    }

    disconnectedCallback(): void {
      this.#text = this.scenario;
      this.#stop.abort();
      render(null, this.#root);
      this.#session?.close();
      this.#session = null;
    }

    #start(): void {
      const core = bestCore;
      if (this.#session || !this.isConnected || !core) return;
      sheets ??= [base, sheet(`.light{${colours(core.api, false)}}.dark{${colours(core.api, true)}}`)];
      this.#root.adoptedStyleSheets = sheets;
      this.#stop = new AbortController();
      const [isPage, home] = [this.hasAttribute("page"), homeOf(this)];
      const linked = isPage ? location.hash.slice(1) : "";
      const host: Host = {
        render: () => {
          const page = session.page();
          // Drawing text settles the page's styles, so it goes before the DOM changes them again.
          // A canvas that is new or resized gets its figure from its observer.
          const place = { isPage, isFramed: isFramed(), home };
          screen.show(page, formOf(page, session.enlarged, isPage && !place.isFramed).hasHeading);
          render(<Layout session={session} page={page} screen={screen} {...place} />, this.#root);
          // A page's stand-in has styles of its own, which must not outlast it.
          if (isPage && this.firstChild) this.replaceChildren();
        },
        relinked: (byUser) => {
          writeAddress?.(byUser);
          if (byUser) this.dispatchEvent(new Event("change", { bubbles: true }));
        },
        recored: () => screen.refresh(),
        // An element starts again from its attribute, so it has nothing to gain by keeping data.
        keep: async (parts) => (await keep?.(parts)) ?? false,
        crashed: (link) => queueMicrotask(() => render(<Crash link={linkTo(link, home)} />, this.#root)),
      };
      const session = new Session(
        host,
        core,
        linked || this.#text || (isPage && !isFramed() ? core.api.welcome() : ""),
      );
      // A saved page has the values that its address has only summed up.
      if (linked && this.#text && core.isWhole) session.lens.recall(this.#text);
      const keep = isPage ? keepInTab(session) : null;
      const screen = new Screen(this, session, this.#stop.signal);
      const writeAddress = isPage ? followAddress(session, this.#stop.signal) : null;
      this.#session = session;
      // Moving the element must not move what Reset returns to.
      session.original = linked || this.#original;
      shareInput(this.#root, isPage, this.#stop.signal);
      if (isPage) takePastes(session, this.#stop.signal);
      printOnPaper(this.#root, session, this.#stop.signal);
      undoKeys(this, session, isPage, this.#stop.signal);
    }

    #startOnceFetched(): void {
      render(<slot />, this.#root);
      firstCore().then(
        () => this.#start(),
        (error: unknown) => render(<NoStart error={error} retry={() => this.#startOnceFetched()} />, this.#root),
      );
    }
  }

  const base = sheet(styles);
  customElements.define("bayes-lens", Element);
}
