import type { NetworkName } from "../../../pretrained/index.js";
import { command, status } from "../state/folder.js";
import { Button } from "../widgets/controls.js";

/** Stands in for a pretrained network until its weights are there: the offer, the download, or why it failed. */
export function Weights({ name, purpose }: { name: NetworkName; purpose: string }) {
  const weights = status.value.weights[name];
  if (!weights || weights.ready) return null;
  const { title, licence, bytes, fraction, failure } = weights;
  const size = `${Math.round(bytes / 1e6)} MB`;
  if (fraction !== undefined) {
    return (
      <div class="weights row">
        <p>{`Downloading ${title} (${size}, ${licence} licence), once. You can paint meanwhile.`}</p>
        <progress value={fraction} aria-label={`Download of ${title}`} />
      </div>
    );
  }
  return (
    <div class="weights row">
      <p title={failure}>
        {failure
          ? `${failure.split("\n")[0]} You can paint without them.`
          : `${purpose} It needs ${title} (${licence} licence) from huggingface.co.`}
      </p>
      <Button
        label={failure ? "Try again" : `Download ${size}`}
        title={failure}
        onClick={() => command("download-weights", { name })}
      />
    </div>
  );
}
