import { ApiError } from "./api.js";
import { sentence } from "./format.js";
import { poll } from "./status.js";
import { onPress } from "./ui/dom.js";
import { toast } from "./ui/notices.js";
import { toggleTheme } from "./ui/theme.js";

// Each of these takes charge of its part of index.html.
import "./library/view.js";
import "./map/view.js";
import "./player/bar.js";
import "./playlist/opener.js";
import "./playlist/sync.js";
import "./playlist/view.js";
import "./suggestions/view.js";
import "./taste/view.js";
import "./ui/banner.js";
import "./ui/listeners.js";
import "./ui/shortcuts.js";

// A refusal that no view shows in place becomes a toast. An abort only means a newer request.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof ApiError) toast(sentence(event.reason.message));
  else if (event.reason?.name !== "AbortError") return;
  event.preventDefault();
});

onPress("theme", toggleTheme);
poll();
