// This is ES5, as a TV's browser can be as old as Chromium 53.
"use strict";

var POLL_MS = 2000;
var PATIENCE_MS = 5000;
var MISSES_ALLOWED = 1;
var SCENE_MS = 15000;
var HONOUR_MS = 30000;
var RELOAD_MS = 60000;
var NAMES_WRAP_PERCENT = 76;
var SMALLEST_PERCENT = 30;

window.onerror = function () {
  setTimeout(function () { location.reload(); }, RELOAD_MS);
};

var main = document.querySelector("main");
var alertBanner = document.getElementById("alert");

function all(selector) {
  return Array.prototype.slice.call(main.querySelectorAll(selector));
}

// Fitting: a panel's text shrinks a little before a name wraps, and a lot before one is cut.

function overflows(panel) {
  return panel.scrollHeight > panel.clientHeight + 1 || panel.scrollWidth > panel.clientWidth + 1;
}

function wrapsAName(panel) {
  return Array.prototype.some.call(panel.querySelectorAll(".name"), function (name) {
    return name.getClientRects().length > 1;
  });
}

function shouldShrink(panel, percent) {
  return overflows(panel) || (percent > NAMES_WRAP_PERCENT && wrapsAName(panel));
}

function fit() {
  all(".fits").forEach(function (panel) {
    var percent = 100;
    panel.style.fontSize = "";
    while (percent > SMALLEST_PERCENT && shouldShrink(panel, percent)) {
      percent -= 4;
      panel.style.fontSize = percent + "%";
    }
  });
}

// The stage: the subjects take turns, and one with several scenes shows its next each time.

var current = null;
var turnsHad = {};  // by subject
var turnTimer = 0;

function reveal(scene) {
  all(".scene").forEach(function (other) {
    other.classList.toggle("on", other === scene);
  });
  current = scene;
  fit();
}

function beginTurn(scene) {
  reveal(scene);
  scene.classList.add("entering");
  turnsHad[scene.dataset.subject] = (turnsHad[scene.dataset.subject] || 0) + 1;
  clearTimeout(turnTimer);
  turnTimer = setTimeout(nextTurn, scene.classList.contains("honour") ? HONOUR_MS : SCENE_MS);
}

function nextTurn() {
  var subjects = all(".scene").map(function (scene) { return scene.dataset.subject; });
  var subject = subjects[(subjects.lastIndexOf(current.dataset.subject) + 1) % subjects.length];
  var scenes = all('[data-subject="' + subject + '"]');
  all(".new").forEach(function (result) { result.classList.remove("new"); });
  beginTurn(scenes[(turnsHad[subject] || 0) % scenes.length]);
}

// News: a new honour takes the stage at once, and so does a new result.

function show(page) {
  var honours = all(".honour").map(function (scene) { return scene.id; });
  var numbers = all("[data-result]").map(function (result) { return result.dataset.result; });
  var newest = Math.max.apply(null, numbers);
  main.innerHTML = page.querySelector("main").innerHTML;
  document.title = page.title;

  var newHonours = all(".honour").filter(function (scene) { return honours.indexOf(scene.id) < 0; });
  var newResults = all("[data-result]").filter(function (one) { return one.dataset.result > newest; });
  var stillThere = current && document.getElementById(current.id);
  newResults.forEach(function (result) { result.classList.add("new"); });
  if (newHonours.length) {
    beginTurn(newHonours[0]);
  } else if (newResults.length) {
    beginTurn(main.querySelector(".results"));
  } else if (stillThere) {
    reveal(stillThere);
  } else {
    beginTurn(main.querySelector(".scene"));
  }
}

// Polling

var tag = "";
var heardAt = document.documentElement.dataset.now;  // by the ladder's clock, as a TV's may be off
var misses = 0;

function warn(words) {
  if (alertBanner.textContent !== words) {
    alertBanner.textContent = words;
    alertBanner.hidden = !words;
    fit();
  }
}

function onAnswer(request) {
  misses = 0;
  warn("");
  if (request.status === 304) {
    return;
  }
  if (request.response.documentElement.dataset.build !== document.documentElement.dataset.build) {
    location.reload();  // after an upgrade, the new style and script need the new page's policy
    return;
  }
  show(request.response);
  heardAt = request.response.documentElement.dataset.now;
  tag = request.getResponseHeader("ETag");
}

function onReplacedLink() {
  clearTimeout(turnTimer);
  main.innerHTML = "";
  document.title = "Foosking";
  tag = "";
  warn("This link has been replaced. Ask the bot in Slack for the new one.");
}

function onSilence() {
  misses += 1;
  if (misses > MISSES_ALLOWED) {
    warn("No contact with the bot since " + heardAt + ". This will catch up by itself.");
  }
}

function poll() {
  var request = new XMLHttpRequest();
  request.open("GET", location.pathname);
  request.setRequestHeader("If-None-Match", tag);
  request.responseType = "document";
  request.timeout = PATIENCE_MS;
  request.onloadend = function () {
    // This calls off the page's own reload, which would leave an error on show if the bot is down.
    window.stop();
    if (request.status === 304 || (request.status === 200 && request.response)) {
      onAnswer(request);
    } else if (request.status === 404) {
      onReplacedLink();
    } else {
      onSilence();
    }
    setTimeout(poll, POLL_MS);
  };
  request.send();
}

window.onresize = fit;
beginTurn(main.querySelector(".scene"));
setTimeout(poll, POLL_MS);
