// A lesson's question, and the code that carries the answers back.

import type { Ending as EndingPage, QuestionPage } from "core";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Controls } from "../lens/controls";
import { Scrolling } from "../lens/notes";
import type { Shown } from "../lens/shown";
import { Copy } from "../share/share";
import { Confirm } from "../widget/confirm";
import { markup } from "./prose";

export function Question({ question, session, page }: Shown & { question: QuestionPage }): JSX.Element {
  const { prompt, worth, options, entry, takesWords, hint, error, outcome } = question;
  const [verdict, wasOpen] = [useRef<HTMLDivElement>(null), useRef(false)];
  useLayoutEffect(() => {
    if (wasOpen.current) {
      verdict.current?.focus({ preventScroll: true });
      // As much of the feedback as fits, but its first line whatever happens.
      verdict.current?.scrollIntoView({ block: "nearest" });
      verdict.current?.firstElementChild?.scrollIntoView({ block: "nearest" });
    }
    wasOpen.current = !outcome;
  }, [!outcome]);
  const commit = (): void => session.choose("lesson.commit", "");
  const controls = <Controls fields={page.controls} session={session} />;
  const field = {
    "aria-labelledby": "prompt",
    "aria-invalid": !!error,
    value: entry?.[0],
    placeholder: entry?.[1],
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      session.edit((lens) => lens.input("lesson.entry", currentTarget.value)),
  };

  // Not a form, which a sandboxed frame cannot submit.
  return (
    <>
      <section class="question" aria-labelledby="prompt">
        <p id="prompt">
          {markup(prompt)}
          {worth && <small class="worth"> ({worth})</small>}
        </p>
        {!outcome && !entry && controls}
        {hint && <p class="note">{hint}</p>}
        <div role="radiogroup" aria-labelledby="prompt" hidden={options.length === 0}>
          {options.map(([text, isChosen, isRight], index) => (
            <label key={index} class={isRight ? "right" : isChosen && outcome?.isRight === false ? "wrong" : undefined}>
              <input
                type="radio"
                name="option"
                checked={isChosen}
                disabled={!!outcome}
                onChange={() => session.choose("lesson.entry", `${index}`)}
              />
              <span>{markup(text)}</span>
              {isRight && (
                <b role="img" aria-label="(right)">
                  ✓
                </b>
              )}
            </label>
          ))}
        </div>
        {outcome ? (
          <div ref={verdict} class="outcome" tabindex={-1}>
            <p>
              <b class={outcome.isRight === null ? undefined : outcome.isRight ? "right" : "wrong"}>
                {outcome.verdict}
              </b>{" "}
              {outcome.details}
            </p>
            {markup(outcome.feedback, session)}
            {outcome.again && (
              <button type="button" onClick={() => session.choose("lesson.again", "")}>
                {outcome.again}
              </button>
            )}
          </div>
        ) : (
          <div class="commit">
            {entry && takesWords && <textarea rows={4} {...field} />}
            {entry && !takesWords && (
              <input
                type="text"
                autocomplete="off"
                {...field}
                onKeyDown={(event) => event.key === "Enter" && commit()}
              />
            )}
            <button type="button" class="primary" onClick={commit}>
              Answer
            </button>
          </div>
        )}
        {error && (
          <p class="note" role="alert">
            {error}
          </p>
        )}
      </section>
      {(outcome || entry) && controls}
    </>
  );
}

interface EndingProps extends Shown {
  ending: EndingPage;
  /** Where else to go. */
  onward: ComponentChildren;
}

export function Ending({ ending, onward, ...shown }: EndingProps): JSX.Element {
  const { session, page } = shown;
  const { learnt, next, sentence, answers, name, code, aboutCode, canHandIn, canRestart } = ending;
  return (
    <>
      {learnt.length > 0 && (
        <ul class="learnt" aria-label="What you have learnt">
          {learnt.map((line) => (
            <li>{markup(line)}</li>
          ))}
        </ul>
      )}
      <div class="onward">
        {next && (
          <button type="button" class="primary" onClick={() => session.visit(next[1])}>
            Next lesson: {next[0]}
          </button>
        )}
        {onward}
      </div>
      <p>{sentence}</p>
      {canHandIn && (
        <Confirm
          label="Hand in"
          yes="Hand in now"
          warning="After this, you cannot change your answers."
          act={() => session.choose("lesson.hand-in", "")}
        />
      )}
      {page.course?.homework?.error && <p class="refused">{page.course.homework.error}</p>}
      {code && (
        <section class="question" aria-label="Your code">
          <p>{aboutCode[0]}</p>
          {name && <Controls fields={[name]} session={session} />}
          <div class="stack">
            <textarea readOnly rows={3} value={code} aria-label="Your code" />
            <Copy text={code} label="Copy code" />
          </div>
          {page.course?.risk && <p class="warning">{page.course.risk}</p>}
          <p class="note">{aboutCode[1]}</p>
        </section>
      )}
      {answers && <Scrolling table={answers} />}
      {canRestart && (
        <Confirm
          label="Start again"
          warning="This erases these answers from this browser."
          act={() => session.choose("lesson.restart", "")}
        />
      )}
    </>
  );
}
