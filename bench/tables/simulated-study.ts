import { seededRandom } from "../../src/core/random.js";

/** A spline, a logarithm, an interaction and a category of 30 levels: 39 columns. */
export const FORMULA = "y ~ ns(age, 3) + log(weight) + race * smoke + site";

/** Eight rows for each `subject`, and one `district` in `districts`. */
export function simulateStudy(rows: number, districts = 2) {
  const random = seededRandom(rows);
  const draw = (low: number, high: number) => low + Math.floor((high - low) * random());
  return Array.from({ length: rows }, (_, row) => {
    const [age, smoke, district] = [draw(18, 80), draw(0, 2), draw(0, districts)];
    const logOdds = age / 30 + smoke + Math.sin(district) / 2 - 2;
    return {
      subject: `P${row >> 3}`,
      age,
      weight: draw(45, 95),
      race: ["black", "other", "white"][draw(0, 3)],
      smoke,
      site: `S${draw(0, 30)}`,
      district: `D${district}`,
      y: Number(random() < 1 / (1 + Math.exp(-logOdds))),
    };
  });
}
