/** The labels that number answers, such as `Q1:`, `Pregunta 2` and `3)`. */
export interface Label {
  /** One of LABEL_WORDS, whatever the language, and empty for a plain number. */
  word: string;
  number: string;
  /** No mark sets it off, as in "Q2 it is linear". */
  isLoose: boolean;
  length: number;
}

const SPELLINGS: Record<string, string> = {
  question: `question q ques qn pregunta cuestión questão questao pergunta domanda quesito frage vraag fråga spørsmål
    spørgsmål kysymys pytanie otázka kérdés întrebarea pitanje soru pertanyaan soalan câu вопрос питання въпрос ερώτηση
    שאלה سؤال السؤال سوال پرسش प्रश्न প্রশ্ন ข้อ คำถาม 问题 問題 题目 題目 問 設問 質問 문제 질문`,
  problem: 'problem problema problème probleem soal задача مسئله',
  exercise: `exercise ejercicio exercício exercicio exercice esercizio exercițiu exercițiul übung oefening övning ćwiczenie
    cvičení alıştırma latihan bài упражнение вправа άσκηση תרגיל تمرين التمرين تمرین 练习 練習 习题 習題 演習`,
  task: `task tarea tarefa tâche aufgabe opgave opdracht oppgave uppgift tehtävä zadanie úloha úkol feladat zadatak görev
    tugas задание завдання 任务 課題 과제`,
  part: 'part parte partie teil deel часть',
  section: 'section',
  answer: `answer ans respuesta resposta réponse risposta antwort antwoord svar odpowiedź cevap jawaban ответ відповідь
    απάντηση תשובה الجواب 答案 解答 回答 답`,
};
const spellingsOf = (word: string) => `${SPELLINGS[word]}`.split(/\s+/);

/** From the word most likely to number whole answers to the least. */
export const LABEL_WORDS = Object.keys(SPELLINGS);
/** What may stand over an answer, below its question. For a regular expression. */
export const ANSWER_WORD = `(?:(?:my|your) )?(?:${spellingsOf('answer').join('|')}|solution|response|solución|solução|soluzione|lösung|решение)`;
export const ANSWERS_TITLE = /^\W{0,9}(my )?(answers|solutions)\W*$/i;

const ANSWER_ALONE = new RegExp(String.raw`^${ANSWER_WORD}s?\W*$`, 'iu');

const WORDS = new Map(LABEL_WORDS.flatMap((word) => spellingsOf(word).map((spelling) => [spelling, word])));
const WORDED = new RegExp(
  String.raw`^(${[...WORDS.keys()].join('|')})(?:\s*(?:[.#№-]|n[or°º]\.?)?\s*(\d+(?:\.\d+)*(?:[a-z]|\([a-z]\))?)|(?<=..)\s+([a-h]|[ivx]{1,4})(?=\s*([:.)–—-]|$)))(?![\w'’])`,
  'iu',
);
/** In Chinese, Japanese and Korean, the number may come first. */
const COUNTED = /^(第)?\s*(\d+)\s*(?:[题題問问]|번(?![가-힣]))/;
const NUMBERED = /^\(?(\d{1,2}[a-z]?)(?:([.):](?!\d)(?: \|(?= |$))?|、)|(\s+[-–—]\s|\s+\|(?= |$))|$)/i;
const SEPARATOR = /^\s*(?:[:.)\]、–—-]+(?: \|(?= |$))?|\|(?= |$)|$)/;
/** "Question 2 asks the same" is a sentence. */
const CONTINUES_SENTENCE =
  /^\s*(?:,|(?:is|was|and|or|of|has|had|asks?|asked|shows?|showed|says?|said|covers?|explains?|above|below|also|already)\b)/i;
const NUMERALS = ['٠١٢٣٤٥٦٧٨٩', '۰۱۲۳۴۵۶۷۸۹', '०१२३४५६७८९', '০১২৩৪৫৬৭৮৯', '〇一二三四五六七八九'].join('');

/** Digits and full-width marks as in ASCII, and the text no longer or shorter. */
function plainly(character: string): string {
  if (NUMERALS.includes(character)) return `${NUMERALS.indexOf(character) % 10}`;
  return /[！-～]/.test(character) ? character.normalize('NFKC') : character;
}

export function readLabel(written: string): Label | undefined {
  const text = written.slice(0, 200).replace(/[^ -~]/g, plainly);
  const worded = WORDED.exec(text) ?? COUNTED.exec(text);
  const numbered = worded ?? NUMBERED.exec(text);
  if (!numbered) return undefined;
  const number = `${worded ? (worded[2] ?? worded[3]) : numbered[1]}`.toLowerCase().replace(/^0+(?=\d)|[()]/g, '');
  if (!worded) return { word: '', number, isLoose: !numbered[2] && !numbered[3], length: numbered[0].length };
  const separator = SEPARATOR.exec(text.slice(worded[0].length))?.[0];
  return {
    word: WORDS.get(`${worded[1]}`.toLowerCase()) ?? 'question',
    number,
    isLoose: separator === undefined,
    length: worded[0].length + (separator?.length ?? 0),
  };
}

/** The label of a line that has nothing else, such as bold type, to show that an answer starts there. */
export function labelOfLine(text: string): Label | undefined {
  const label = readLabel(text);
  const isSentence = label?.isLoose && (label.word === '' || CONTINUES_SENTENCE.test(text.slice(label.length)));
  return isSentence ? undefined : label;
}

/** Words that are underlined or boxed may be a choice among others, unless they only introduce an answer. */
export function mayBeChoice(words: string): boolean {
  const text = words.trim();
  return /[\p{L}\d]/u.test(text) && !readLabel(text)?.word && !ANSWER_ALONE.test(text) && !/^https?:|:$/.test(text);
}
