import { counted } from "../../core/wording.js";
import { notice } from "./state/folder.js";
import { discardUnsaved, saveFailure, unsaved } from "./state/outbox.js";
import { connection } from "./state/server.js";

/** They lie over the page, so that the image does not move under a stroke. */
export function Banners() {
  const dismiss = () => {
    notice.value = undefined;
  };
  return (
    <div class="banners">
      <Trouble />
      {notice.value && (
        <div class="banner" role="alert">
          <p>{notice.value}</p>
          <button type="button" onClick={dismiss}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}

function Trouble() {
  const waiting = counted(unsaved.value.length, "edit");
  if (connection.value !== "connected") {
    return (
      <div class="banner bad" role="alert">
        <p>
          {connection.value === "lost"
            ? "The studio has stopped. Start it again on this folder, and open the address that it prints."
            : "This page belongs to an earlier run of the studio. Open the address that the new one printed."}
          {unsaved.value.length > 0 && `\nNot saved yet: ${waiting}, which this browser keeps until then.`}
        </p>
      </div>
    );
  }
  if (!saveFailure.value || unsaved.value.length === 0) return null;
  return (
    <div class="banner bad" role="alert">
      <p>{`${saveFailure.value}\nNot saved yet: ${waiting}. The studio keeps trying.`}</p>
      <button type="button" onClick={() => confirm(`Give up ${waiting} for good?`) && discardUnsaved()}>
        Discard
      </button>
    </div>
  );
}
