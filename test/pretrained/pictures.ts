/** Waves with a bright ellipse on them, as bench/peers/record_pretrained.py draws them. */
export function wavyPicture(width, height, planes = 1) {
  const values = Float32Array.from({ length: planes * width * height }, (_, i) => {
    const [x, y, plane] = [i % width, Math.floor(i / width) % height, Math.floor(i / width / height)];
    const inside = ((x / width - 0.4) / 0.25) ** 2 + ((y / height - 0.55) / 0.2) ** 2 < 1;
    return 0.3 + 0.15 * Math.sin(x / 7 + plane) * Math.cos(y / 11) + (inside ? 0.45 : 0);
  });
  return { width, height, values };
}

export function inEllipse([left, top, right, bottom], x, y) {
  return (
    ((2 * x + 1 - left - right) / (right - left)) ** 2 + ((2 * y + 1 - top - bottom) / (bottom - top)) ** 2 <
    1
  );
}

/** A frame at about 20 °C with an ellipse at 30 °C in each box. */
export function warmEllipses(width, height, boxes) {
  const values = new Float32Array(width * height);
  for (let i = 0; i < values.length; i++) {
    const [x, y] = [i % width, Math.floor(i / width)];
    values[i] = (boxes.some((box) => inEllipse(box, x, y)) ? 30 : 20) + Math.sin(x / 90) * Math.cos(y / 70);
  }
  return { width, height, values, unit: "celsius" };
}

export function iou(mask, isTrue) {
  let [both, either] = [0, 0];
  for (let i = 0; i < mask.length; i++) {
    both += mask[i] && isTrue(i) ? 1 : 0;
    either += mask[i] || isTrue(i) ? 1 : 0;
  }
  return both / either;
}
