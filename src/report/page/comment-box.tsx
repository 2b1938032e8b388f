/** Staff's words to a student, with those that they have used before. */
import type { ComponentProps, RefObject, RenderableProps } from 'preact';
import { useState } from 'preact/hooks';
import { groupBy } from '../../core/group.js';
import type { StudentView } from '../class/view.js';
import { masked } from './names.js';
import { Button } from './parts.js';
import { state } from './store.js';

const MOST_COMMENTS = 6;

interface BoxProps extends Pick<ComponentProps<'textarea'>, 'placeholder' | 'onKeyDown'> {
  field: RefObject<HTMLTextAreaElement>;
  students: StudentView[];
  text: string;
  onText(text: string): void;
}

/** A name in it is masked until it is edited, so that no student is ever sent the mask. */
export function CommentBox({ field, students, text, onText, children, ...rest }: RenderableProps<BoxProps>) {
  const [isEdited, setEdited] = useState(false);
  function reveal(event: FocusEvent) {
    (event.currentTarget as HTMLTextAreaElement).value = text;
    setEdited(true);
  }
  return (
    <label>
      {children}
      <textarea
        ref={field}
        rows={2}
        value={isEdited ? text : masked(text, students)}
        onFocus={reveal}
        onBlur={() => setEdited(false)}
        onInput={(event) => onText(event.currentTarget.value)}
        {...rest}
      />
    </label>
  );
}

interface EarlierProps {
  commentsOf(student: StudentView): string | string[] | undefined;
  typed: string;
  onPick(text: string): void;
}

/** Those that hold what has been typed, the most used first. */
export function EarlierComments({ commentsOf, typed, onPick }: EarlierProps) {
  const uses = state.view.students.flatMap((student) => {
    const own = commentsOf(student);
    return own ? [own].flat().map((text) => ({ text, student })) : [];
  });
  return [...groupBy(uses, ({ text }) => text)]
    .filter(([text]) => text !== typed && text.toLowerCase().includes(typed.trim().toLowerCase()))
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, 2 * MOST_COMMENTS)
    .filter(
      ([text, some]) =>
        masked(
          text,
          some.map(({ student }) => student),
        ) === text,
    )
    .slice(0, MOST_COMMENTS)
    .map(([text]) => (
      <Button key={text} title={text} onClick={() => onPick(text)}>
        {text}
      </Button>
    ));
}
