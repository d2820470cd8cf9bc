// Laying out a table that nobody can see takes over a tenth of a frame, so it waits for the drag to end.

import { Component, type ComponentChildren, createRef, type JSX } from "preact";

interface Props {
  /** Whether more input is on its way. */
  isChanging: boolean;
  class: string;
  children: ComponentChildren;
}

export class PausedOffScreen extends Component<Props> {
  #root = createRef<HTMLDivElement>();
  #isSeen = true;
  #observer: IntersectionObserver | undefined;

  override componentDidMount(): void {
    const watch = (entries: IntersectionObserverEntry[]): void => {
      this.#isSeen = entries.at(-1)?.isIntersecting ?? true;
    };
    // The strip that peeps over the fold holds only headings.
    this.#observer = new IntersectionObserver(watch, { rootMargin: "0px 0px -40px" });
    if (this.#root.current) this.#observer.observe(this.#root.current);
  }

  override componentWillUnmount(): void {
    this.#observer?.disconnect();
  }

  override shouldComponentUpdate({ isChanging }: Props): boolean {
    return this.#isSeen || !isChanging;
  }

  override render(): JSX.Element {
    return (
      <div ref={this.#root} class={this.props.class}>
        {this.props.children}
      </div>
    );
  }
}
