import { KeyTable } from '@coursepulse/core';
import { sigmoid } from '@coursepulse/inference';
import type { Catalogue, Exercise, Question, Skill } from './catalogue.js';

/** A rating moves by `start / (1 + decay × evidence) + floor` times the surprise. The floor follows learning. */
const ABILITY = { start: 0.3, decay: 0.1, floor: 0.03 };
const SKILL = { start: 0.7, decay: 0.3, floor: 0.15 };

/** A skill's row. `FORM` is a running mean of recent surprises, and `LAST_AT` counts attempts. */
const [RATING, EVIDENCE, FORM, LAST_CREDIT, LAST_AT, ROW] = [1, 2, 3, 4, 5, 6];

/** The length of what `describe` returns. Trained networks depend on its every term. */
export const FEATURES = 14;
const NO_FEATURES = Array.from({ length: FEATURES }, () => NaN);
/** One over the root of the learners who tried an exercise, for a typical one and for an unseen one. */
const [TYPICAL_RARITY, UNSEEN_RARITY] = [0.25, 1.5];

function rate({ start, decay, floor }: typeof SKILL, evidence: number): number {
  return start / (1 + decay * evidence) + floor;
}

/** One learner's ratings in one course: a general ability, and an offset from it for each skill. */
export class Elo {
  private ability = 0;
  private attempts = 0;
  private readonly skills = new KeyTable(Float64Array, ROW);
  /** An exercise's key once it has had full credit, and minus its key once it has had less. */
  private readonly marks = new KeyTable(Int32Array);

  constructor(private readonly catalogue: Catalogue) {}

  get bytes(): number {
    return this.skills.cells.byteLength + this.marks.cells.byteLength;
  }

  /** The log odds of a correct answer. */
  logit(question: Question): number {
    return this.strength(question) - this.hardness(question);
  }

  /** What the learner brings to a question, whatever its difficulty. */
  strength({ skills }: Question): number {
    let strength = this.ability;
    for (const skill of skills) strength += this.cell(skill, RATING) / skills.length;
    return strength;
  }

  /** Learns from an answer, and returns what had been predicted. Several skills are still one attempt. */
  learn(question: Question, correct: number): number {
    if (question.exercise) this.marks.add(correct === 1 ? question.exercise.key : -question.exercise.key);
    return this.rate(question, correct);
  }

  /** As `learn`, but keeps no note of the exercise. */
  rate(question: Question, correct: number): number {
    const predicted = sigmoid(this.logit(question));
    const surprise = correct - predicted;
    this.ability += rate(ABILITY, this.attempts++) * surprise;
    for (const { key } of question.skills) {
      const at = this.skills.add(key);
      const { cells } = this.skills;
      cells[at + RATING]! += rate(SKILL, cells[at + EVIDENCE]!++) * surprise;
      cells[at + FORM] = 0.7 * cells[at + FORM]! + 0.6 * surprise;
      cells[at + LAST_CREDIT] = 2 * correct - 1;
      cells[at + LAST_AT] = this.attempts;
    }
    return predicted;
  }

  evidence(skill: Skill): number {
    return this.cell(skill, EVIDENCE);
  }

  hasSolved({ key }: Exercise): boolean {
    return this.marks.has(key);
  }

  /** What the network is told of a question before it is answered. The first number is `logit`. */
  describe(question: Question, into = NO_FEATURES.slice()): number[] {
    const { skills, exercise } = question;
    const { cells } = this.skills;
    let difficulty = 0;
    let practice = 0;
    let untried = 0;
    let form = 0;
    let lastCredit = 0;
    let recency = 0;
    let strength = this.ability;
    const share = 1 / skills.length;
    for (const skill of skills) {
      const at = this.skills.find(skill.key);
      difficulty += share * skill.difficulty;
      if (at < 0) {
        untried += share;
        continue;
      }
      strength += cells[at + RATING]! / skills.length;
      practice += (share * Math.log1p(cells[at + EVIDENCE]!)) / 2;
      form += share * cells[at + FORM]!;
      lastCredit += share * cells[at + LAST_CREDIT]!;
      recency += share / Math.sqrt(this.attempts + 1 - cells[at + LAST_AT]!);
    }
    into[0] = strength - this.hardness(question);
    into[1] = this.ability;
    into[2] = strength - this.ability;
    into[3] = difficulty;
    into[4] = practice;
    into[5] = untried;
    into[6] = form;
    into[7] = lastCredit;
    into[8] = recency;
    into[9] = exercise ? exercise.difficulty : 0;
    into[10] = exercise ? Math.min(1 / Math.sqrt(exercise.learners), UNSEEN_RARITY) : TYPICAL_RARITY;
    into[11] = exercise ? 2 * exercise.discrimination * strength : 0;
    into[12] = exercise && this.marks.has(-exercise.key) ? 1 : 0;
    into[13] = exercise && this.hasSolved(exercise) ? 1 : 0;
    return into;
  }

  private hardness({ skills, exercise }: Question): number {
    let hardness = this.catalogue.base + (exercise?.difficulty ?? 0);
    for (const { difficulty } of skills) hardness += difficulty / skills.length;
    return hardness;
  }

  private cell({ key }: Skill, column: number): number {
    const at = this.skills.find(key);
    return at < 0 ? 0 : this.skills.cells[at + column]!;
  }
}
