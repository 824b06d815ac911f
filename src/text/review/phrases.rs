//! Words that any reviewer uses, in the languages that bots most often write. All match lower-case text.

use crate::text::{Pattern, compile};

/// The whole text says that there is nothing, as opposed to starting with "no".
pub static NOTHING: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^(none|nothing|nil|n/?a|0|zero|no|clean|clear|ok|passed|empty)",
        r"([ /-](new|open|other|further|more|remaining|actionable|significant|obvious|real|blocking|critical|major|high|severity|p[0-3]|or",
        r"|issues?|findings?|bugs?|problems?|concerns?|blockers?|items?|defects?|regressions?|were|was|found|identified|detected|noted|seen",
        r"|observed|reported|left|remain|to|report|flag|note|here|in|at|this|the|time|pr|diff|change|round|review))*( \(.*)?$",
        r"|^(无|無|暂无|没有|沒有|未发现)(问题|問題|发现|明显问题)?$|^(特に|該当|指摘|問題)?(なし|無し|ありません)$|^(해당 ?(사항 )?)?없(음|습니다)$",
        r"|^(нет|отсутству[а-я]+|не (найдено|обнаружено)|keine|ningun[oa]|aucune?|nenhuma?|nessun[oa]|brak|žádné|geen|yok)$",
    ))
});

/// A line under a heading or label which says that there is nothing to list.
pub static DENIAL: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^[\W_]*(✅|none\b|nothing\b|n/a|i (did not|didn.t|found no|don.t see|see no)|$)",
        r"|^[^.:]{0,30}\bno\b[^.]{0,60}\b(issues?|bugs?|concerns?|problems?|findings?|blockers?|vulnerabilit|found|identified|detected)",
        r"|^[\W_]*(无|暂无|なし|없음|нет|keine|ningun|aucun|nenhum)[\W_]*$|未发现|没有发现|(問題|指摘)[^。]{0,12}(ありません|見当たりません|なし)",
        r"|(발견되지 않|(문제|버그|이슈)[^.]{0,12}없)|не (найден|обнаружен)|keine [a-zä]+ ?[a-zä]* gefunden|no se (encontr|detect)",
    ))
});

/// Something is wrong, as opposed to could be nicer.
pub static DEFECT: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\b(bugs?|crash(es)?|panics?|leaks?|leaked|deadlocks?|race condition|data (loss|race)|overflows?|vulnerab[a-z]+|injection|regression",
        r"|broken|breaks?|fails?|throws?|raises?|incorrect(ly)?|wrong|invalid|mismatch(es|ed)?|inconsistent with|contradicts?|conflicts with",
        r"|non-?existent|undefined|unbounded|off.by.one|infinite|never (ends|returns|closed|released|called|runs|set)",
        r"|(runtime|syntax|compil[a-z]+|type|reference|attribute|name|key|index) ?errors?|null pointer|silently)\b",
        r"|(\bnot|n['’]t) ([a-z]+ly )?(exist|match|compile|handled?|work|defined|imported|closed|released|awaited)\b",
        r"|泄漏|泄露|崩溃|死锁|漏洞|リーク|クラッシュ|デッドロック|脆弱性|不具合|누수|취약|утечк|уязвим|vazamento|fuite|fuga de",
    ))
});

/// Something could be nicer.
pub static ADVICE: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\b(consider|prefer|would be (better|clearer|nicer|helpful)|could be (shorter|simpl|improv|clear|more|remov|extract)|for (clarity|readability|consistency)",
        r"|is (not used|unused)|unused|redundant|typo|spelling|grammar|naming|double-check|verify that|ensure that)",
    ))
});

/// What a defect will do, in the present or future: the past and "would" describe what a change mended.
pub static CONSEQUENCE: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\b(will|can|could) (likely |still |now |always |potentially )?(cause|lead to|result in|trigger|raise|throw) ([a-z'-]+ ){0,4}?",
        r"(crash|panic|deadlock|data (loss|corruption)|(runtime|compil[a-z]+|syntax) (error|exception|failure)|[a-z]+error\b|[a-z]+exception\b",
        r"|sql injection|infinite (loop|recursion)|null (pointer|reference)|nil pointer)",
        r"|\bwill (always |now |still )?(crash|panic|deadlock|not compile|fail to compile|break (the|all|every|existing))",
        r"|\bis vulnerable to\b|\b(introduces|has|contains) an? ([a-z-]+ )?(vulnerability|race condition|memory leak|regression|deadlock|bug)\b",
        r"|\bhard-?coded ([a-z]+ ){0,2}(secret|password|credential|api key|private key|token)s?\b",
        r"|\b(secret|password|credential|api key|private key|token)s? (is|are) (hard-?coded|exposed|logged|leaked|committed)",
    ))
});

/// A demand that something be mended before the merge.
pub static DEMAND: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\b(must|needs? to|ha(s|ve) to) be (fixed|addressed|resolved|corrected) (before|prior to) (this |it |the pr )?(is |can be )?(merg|releas|deploy|ship)",
        r"|\bshould be (fixed|corrected) before merg|^\W*(please )?fix [^.]{0,40}before merg|\b(not|isn.t) (yet )?(safe|ready) (to|for) merg|\bunsafe to merge|^\W*(do not|don.t) merge\b",
        r"|\b(uncovered|detected|found) [1-9][0-9]* (potential |hard-?coded |leaked )?secrets?\b",
        r"|合并前(必须|需要|请)修复|必须在合并前修复|マージ前に修正(が必要|して)|(병합|머지) 전에? (반드시|수정이 필요)|(необходимо|нужно) исправить (до|перед) (слияни|мерж)",
    ))
});

/// A heading over defects, in a review with no fixed labels.
pub static DEFECT_HEADING: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^[\W0-9]*((critical|blocking|major|serious|severe|security|logic|potential|possible) )+(issues?|bugs?|problems?|errors?|vulnerabilit(y|ies)|flaws?)",
        r"( (found|identified|to (fix|address)|(and|&|/|or) (issues|bugs|concerns)))?[\W0-9]*$|\((critical|blocking) (issues?|bugs?)\)",
        r"|^[\W0-9]*(required (fixes|changes)|(fixes|changes) required|must[ -](be )?(fix|address)(ed)?( before merg[a-z]+)?|(bugs?|issues?) (found|identified))[\W0-9]*$",
        r"|(严重|嚴重|关键|阻塞)(问题|問題|缺陷|错误)|必须修复|潜在的? ?(bug|错误)|(重大|致命的|クリティカル)な?(問題|バグ|指摘)|要修正|修正必須|必須の?修正|潜在的な(バグ|問題)",
        r"|필수 수정|잠재적인? 버그|(심각한|치명적인?) ([^ ]+ )?(문제|버그|이슈)|критическ[а-я]+ (проблем|ошибк|замечани)|kritick[éá] (problém|chyb)",
        r"|kritische[rs]? (problem|fehler)|(problemas?|errore?s?|erros?) cr[ií]tic[oi]s?|probl[eè]mes? (critiques?|bloquants?)",
        r"|(중요도|심각도|重要度|深刻度|严重程度|严重性|嚴重程度|серь[её]зность|schweregrad|severidade?|gravité)\W+(높음|중간|高|中|высок|средн|hoch|mittel|alta|m[eé]dia|haute)",
    ))
});

/// A word before a defect that denies it, recalls it or says what prevents it.
pub static UNSAID: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\b(no|not|none|nothing|without|zero|0|previous|previously|earlier|formerly|fix(es|ed|ing)|resolv(es|ed|ing)|addresse[sd]|prevent(s|ing)?",
        r"|tests? (for|that|of|to|which|(verif|check|ensur|assert|confirm|simulat|reproduc)[a-z]*)|covers?|guards?|against|avoid(s|ing)?|remov(es|ed|ing|al)|replac(es|ed|ing)|eliminat(es|ed|ing)|instead of|rather than|otherwise|if any)\b",
        r"|n['’]t\b|\bnon-$",
    ))
});

/// Words after a defect which say that it is over.
pub static OVER: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^\W*(none|0|tests?|coverage|fix|fixed|resolved|addressed|path|section)\b",
        r"|\b(is|are|was|were|been) (now |all )?(fixed|resolved|addressed|removed)\b",
    ))
});

/// A line that approves of the whole change.
pub static APPROVAL: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^\W*((final |overall |review )?(verdict|recommendation|decision|status|assessment)\W+)?(lgtm|approved?|pass(ed)?\W*$|clean|looks good|(ready|safe) (to|for) merge",
        r"|no ([a-z/0-9]+ ){0,2}(issues|bugs|findings|problems)(( were)? (found|identified)| remain|\W*$))(\b|$)",
    ))
});

/// The point stands.
pub static STILL_OPEN: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\bremains? (valid|unresolved|unaddressed|unfixed)|\b(finding|issue|concern|bug|problem) (remains|persists|stands)\b|\b(retaining|keeping) (the|this) (finding|thread|comment)",
        r"|\bstill (applies|stands|valid|broken|present|there|open|unresolved|unaddressed|fails|missing|reproduc|needs (to be|a fix))|\bnot marking\b|\bpartial(ly)? (fix|address|resolv)",
        r"|\b(leav|keep)(e|ing)? (it|this|the)( thread| finding| comment| one)? (open|unresolved)",
        r"|(\bnot|n['’]t) (yet |been |fully |completely |actually )*(fixed|addressed|resolved)|(\bnot|n['’]t|\bcannot) (a |be |going to )?(withdraw|retract|false positive)",
        r"|\b(fix|change|commit) (is incomplete|(does not|doesn.t) (fix|address|resolve))|\b(don.t|do not|cannot|can.t) (yet )?(see|find) (the|this|that) (fix|change)",
        r"|(仍然?|依然|还是)(存在|未|没有)|尚未(修复|解决)|まだ[^。]{0,20}(残って|ていません|ていない)|未(解決|修正|対応)(です|のまま)|여전히[^.]{0,20}(남아|존재|발생)|아직[^.]{0,20}않",
        r"|(вс[её] ещ[её]|по-прежнему) (не |актуал|оста|присутств|сущест)|не исправлен|besteht (weiterhin|noch)|nicht behoben|sigue (sin|presente)|toujours (présent|pas)|ainda (não|persiste)",
        r"|parcialmente (resolvido|resuelto|corrigido)|partiellement (résolu|corrigé)|teilweise (behoben|gelöst)|частично (исправ|решен)|部分(修复|解决)|一部(のみ)?(修正|解決)",
    ))
});

/// Whether `word` is one of the words in `list`, which are separated by spaces.
pub(super) fn is_among(list: &str, word: &str) -> bool {
    // The first test is much quicker than the second, and rules out most words.
    list.contains(word) && list.split_whitespace().any(|known| known == word)
}
