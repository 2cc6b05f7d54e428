// What is wrong with the page as it stands: cut or overlapping text, and scrolling.
(function () {
  var faults = [];
  var boxes = [];
  var root = document.documentElement;

  function rectangles(node, start, end) {
    var range = document.createRange();
    range.setStart(node, start);
    range.setEnd(node, end);
    return Array.from(range.getClientRects()).filter(function (box) { return box.width > 0; });
  }

  function isInside(box, frame) {
    return box.left >= frame.left - 1 && box.right <= frame.right + 1
      && box.top >= frame.top - 1 && box.bottom <= frame.bottom + 1;
  }

  function measure(node) {
    var words = node.data.trim();
    var parent = node.parentElement;
    var size = parseFloat(getComputedStyle(parent).fontSize);
    var frames = [parent.closest(".panel, .banner"), parent.closest(".fits, .banner")];
    rectangles(node, 0, node.length).forEach(function (box) {
      // A line's box has room above and below its letters.
      var ink = { left: box.left, right: box.right, top: box.top + size / 5, bottom: box.bottom - size / 5 };
      boxes.push({ ink: ink, words: words, size: size, isName: parent.className === "name" });
      frames.forEach(function (frame) {
        if (!isInside(ink, frame.getBoundingClientRect())) faults.push("cut: " + words);
      });
    });
    node.data.replace(/[^\s-]+/g, function (word, start) {
      var parts = rectangles(node, start, start + word.length);
      if (parts.length && parts[parts.length - 1].top > parts[0].top + size / 2) faults.push("broken: " + word);
    });
    if (words.indexOf("…") >= 0) faults.push("shortened: " + words);
  }

  function overlap(a, b) {
    return Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
      && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  }

  var walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    var node = walker.currentNode;
    if (node.data.trim() && node.parentElement.tagName !== "SCRIPT") measure(node);
  }
  boxes.forEach(function (one, index) {
    boxes.slice(0, index).forEach(function (other) {
      if (overlap(one.ink, other.ink)) faults.push("overlap: " + one.words + " / " + other.words);
    });
  });
  var names = boxes.filter(function (box) { return box.isName; });
  return {
    faults: faults,
    nameSizes: names.map(function (box) { return box.size; }),
    width: root.scrollWidth,
    height: root.scrollHeight,
  };
})()
