/** Who wrote a submission, as far as its own header comments tell. */
export interface Person {
  name?: string;
  email?: string;
  id?: string;
}

/** Stands for a name, and reads as one in a comment, in an identifier and in a path alike. */
export const MASK = 'STUDENT';
/** Given names and surnames that are everyday words in a program's comments. */
export const EVERYDAY = 'max min long short will may mark can her sum case page line key list read else true'.split(
  ' ',
);

const NAME_LABEL =
  /(?:@author|(?:written|created|submitted|programmed|made) by|(?:my name is|copyright(?: \(c\)| ©)?(?: \d{4})?)|(?:^|[/*#|])[ \t]*(?:by\b|(?:authors?|students?|programmers?|partners?|(?:student|full|first|last|your|partner)[ _]names?|(?<bare>names?))(?:\(s\))?[* \t]*[:=-]))[:* \t]*(?<value>[^\n]{1,200})/gimu;
const ID_LABEL =
  /\b(?:(?:student|matriculation|roll|registration)[ _]?(?:id|number|no\.?|#)|(?:net|user|s|u)?id|login|username)[* \t]*[:=#][* \t]*(\w{4,40})/gi;
const WORD = "\\p{L}[\\p{L}'’.-]*";
const NAME = new RegExp(`^${WORD}(?: ${WORD}){0,5}$`, 'u');
/** What ends a name on its line: a second name, an address, a date or the comment. */
const AFTER_NAME = /\s*(?:[,;&<(|*\d]|\band\b|\bon\b|\bfor\b|\s-|\s\s|\S+@)\s*/;

/** `isOrdinary` tells a function's or a program's name, which the label "Name:" may also introduce. */
export function peopleNamedIn(text: string, isOrdinary: (word: string) => boolean): Person[] {
  const names = [...text.matchAll(NAME_LABEL)].flatMap(({ 0: line, groups: { bare, value = '' } = {} }) => {
    // "by" also starts ordinary sentences, and only a capital tells a name from those.
    const needsCapitals = /\bby\b/i.test(line.slice(0, -value.length));
    const isName = (name: string) =>
      NAME.test(name) &&
      !(bare && name.split(' ').every(isOrdinary)) &&
      !(needsCapitals && !/^\p{Lu}\S*(.* \p{Lu}\S*)?$/u.test(name));
    return value
      .split(AFTER_NAME)
      .map((name) => name.trim().replace(/\.$/, ''))
      .filter(isName);
  });
  const ids = [...text.matchAll(ID_LABEL)].flatMap(([, id = '']) => (/\d/.test(id) ? id : []));
  return [...names.map((name) => ({ name })), ...ids.map((id) => ({ id }))].slice(0, 40);
}
