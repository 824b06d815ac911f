"use strict";
// A page is mailed and bookmarked, so it must say when it is no longer news.
function showAge() {
  const readAt = document.querySelector("time");
  if (!readAt) return;
  const hours = Math.floor((Date.now() - Date.parse(readAt.dateTime)) / 3600000);
  const stale = document.getElementById("stale");
  stale.hidden = hours < 24;
  stale.textContent = `This page is ${hours < 48 ? `${hours} hours` : `${Math.floor(hours / 24)} days`} old, so things may have changed.`;
}
showAge();
document.addEventListener("visibilitychange", showAge);
