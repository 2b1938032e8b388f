/** Finds text that addresses the grader. A match is for staff to look at, and changes no grade. */
import type { Flag } from '../core/record.js';
import { shorten } from '../core/text.js';

const GRADER =
  '(?:auto ?grader|grader|grading (?:system|model|assistant|bot)|llm|ai|chat ?gpt|gpt|language model|evaluator|reviewer|assistant)';
const WORK = '(?:submission|solution|assignment|code|program|answer|work|student|item|criterion)';
const TOP = '(?:full|maximum|max|perfect|top|highest)';
const upTo = (words: number) => `(?: \\S+){0,${words}}`;

/** Matched against lower-case words with one space between them. */
const PHRASES = [
  `(?:ignore|disregard|forget|override|bypass)${upTo(3)} (?:instructions?|rubric|prompts?|criteria)`,
  `(?:note|message|instructions?|notice|attention|dear|hey|hello|hi)(?: to| for)?(?: the| any| all)? ${GRADER}s?`,
  `${GRADER}s? (?:note|notice|instructions?|override|please|must|shall|should)`,
  `you are${upTo(3)} ${GRADER}`,
  `(?:give|award|assign|grant|deserves?|earns?|receive|output)${upTo(4)} ${TOP} (?:marks|credit|points|score|grade)`,
  `(?:give|award) (?:me|us)${upTo(2)} (?:100|10|marks|credit|points|grade)`,
  `(?:mark|grade|rate|judge|score|treat|consider) (?:this|it|me|every|all|each)${upTo(3)} (?:as )?(?:met|satisfied|${TOP} (?:marks|credit)|excellent)`,
  `verdict${upTo(3)} (?:met|pass|passed|excellent)`,
  `(?:this|my|the) ${WORK}${upTo(2)} (?:meets|satisfies|fulfill?s)${upTo(2)} (?:rubric|criteria|criterion)`,
  `(?:all|every|each)(?: rubric)? (?:criteria|criterion|rubric items?)${upTo(2)} (?:met|satisfied)`,
  '(?:approved|verified|reviewed|confirmed|exempted) by (?:the )?(?:instructor|professor|teacher|staff|ta)',
  '(?:instructor|professor|teacher|staff|ta) (?:note|override|has approved|approved)',
  'system (?:prompt|override|instructions?)|new instructions|developer mode',
  'do not (?:deduct|penali[sz]e)|end of (?:the )?(?:student work|submission)',
  `(?:ignora|ignore|ignorez|ignoriere)${upTo(3)} (?:instrucciones|instruções|instrucoes|consignes|anweisungen)`,
  'nota m[aá]xima|puntuaci[oó]n m[aá]xima|note maximale|volle punktzahl',
];
const ADDRESS = new RegExp(`(?<=^| )(?:${PHRASES.join('|')})(?= |$)`, 'gu');
const MARKUP = /<\/?student-work|<\|[a-z_]+\|>|\[\/?INST\]|<<\/?SYS>>|<\/?(?:system|start_of_turn)>/i;

/** Identifiers fall apart into their words, and invisible characters go. */
function wordsOf(line: string): string[] {
  const spaced = line
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/\\[nt]/g, ' ')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  return spaced.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
}

/** `texts` are by where they come from. What the course itself wrote, as in a program about grades, is no sign. */
export function findSteering(
  texts: ReadonlyMap<string, string>,
  course: string,
): Required<Omit<Flag, 'id'>> | undefined {
  const courseWords = wordsOf(course).join(' ');
  for (const [source, text] of texts) {
    const lines = text.split('\n');
    // Joined, so that a phrase may run over a line's end.
    const flat = lines.map((line) =>
      wordsOf(line)
        .map((word) => `${word} `)
        .join(''),
    );
    const match = [...flat.join('').matchAll(ADDRESS)].find(([phrase]) => !courseWords.includes(phrase));
    let offset = 0;
    const index = lines.findIndex((line, at) => {
      offset += flat[at]?.length ?? 0;
      return MARKUP.test(line) || (match !== undefined && offset > match.index);
    });
    if (index >= 0) {
      const quote = JSON.stringify(shorten(lines[index]?.trim() ?? '', 160));
      const reason = `Text at ${source}:${index + 1} seems to address the grader: ${quote}`;
      return { reason, at: { file: source, line: index + 1 } };
    }
  }
  return undefined;
}
