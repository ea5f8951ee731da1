// The right values and the likely slips were worked out when the file was made. This only reads what is typed.
const SIGNS = { right: "✓", wrong: "✗", unread: "?" };
const NUMBER = /^[^\d.\-]*?(-)?[$£€₹¥]? ?(?:(?:(\d+)[ 又])?(\d+) ?[/:] ?(\d+)|(\d*\.?\d+))(\D*)$/;

// 八五折 is 85折, and 二成五 is 25成, which is read alike.
const inDigits = (words) => words.replace(/成(.)$/, "$1成").replace(/[^折成]/g, (one) => " 一二三四五六七八九".indexOf(one));

function meanings(text, checking) {
  const found = NUMBER.exec(text.replace(/,(?=\d{3})/g, "").replace(",", "."));
  if (!found) return [];
  const [, minus, whole, top, bottom, decimal, after] = found;
  const value = (minus ? -1 : 1) * (decimal ? Number(decimal) : Number(whole ?? 0) + top / bottom);
  if (/^[折成]/.test(after)) return [value / (value > 10 ? 100 : 10)];
  const scale = { 万: 1e4, 亿: 1e8 }[after[0]];
  if (scale || (checking.scale > 1 && after)) return [(value * (scale ?? 1)) / checking.scale];
  if (checking.isInTenths && !after) return [value, value / 10];
  if (checking.isInYuan && /^[角毛分]/.test(after)) return [value / (after[0] === "分" ? 100 : 10)];
  if (/π|\bpi\b/.test(after)) return [value * Math.PI];
  if (/%|per ?cent/.test(after)) return [checking.isPercent ? value : value / 100];
  if (checking.isPercent) return Number.isInteger(value) || value > 10 ? [value] : [value, value * 100];
  if (checking.coinsInOne && /^ ?(¢|c$|cent|p$|pence)/.test(after)) return [value / checking.coinsInOne];
  if (checking.coinsInOne && /[$£€]/.test(text)) return [(value * 100) / checking.coinsInOne];
  return [value];
}

function judge(typed, checking, words) {
  const text = typed.replace(/[¼-¾⅐-⅞]/g, " $&").replace(/[²³]/g, "").normalize("NFKC").toLowerCase()
    .split("=").pop().replace(/[⁄∶]/, "/").replace(/−|负|零下/, "-").replace(/\s+/g, " ").trim()
    .replace(/^[一二三四五六七八九折成]+$/, inDigits);
  const remainder = /^(\d+)\D*?(?:r|余|\.{3})\D*(\d+)\D*$/.exec(text);
  if (remainder) {
    const kind = String(remainder.slice(1)) === String(checking.remainder) ? "right" : "wrong";
    return [kind, words[kind]];
  }
  const values = meanings(text, checking);
  const isMeant = (other) => values.some((value) => Math.abs(value - other) <= 1e-12 * Math.max(1, Math.abs(other)));
  if (!values.length) return ["unread", words.unread];
  if (checking.right.some(isMeant)) return ["right", words.right];
  return ["wrong", checking.misses.find(([value]) => isMeant(value))?.[1] ?? words.wrong];
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const [kind, message] = judge(form.answer.value, JSON.parse(form.dataset.checking), JSON.parse(form.dataset.words));
  const verdict = form.querySelector("[role=status]");
  verdict.className = `verdict ${kind}`;
  verdict.textContent = `${SIGNS[kind]} ${message}`;
});
