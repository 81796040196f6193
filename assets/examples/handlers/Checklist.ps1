# Adds what was said to the page's first list.
#
#   htmlclay wire serve page.htmlclay -- powershell -NoProfile -ExecutionPolicy Bypass -File Checklist.ps1
$ErrorActionPreference = 'Stop'

# Windows PowerShell would read stdin in the console's code page.
$request = [IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd() | ConvertFrom-Json
$said = if ($request.payload.said) { $request.payload.said } else { $request.text }
$page = [IO.File]::ReadAllText($env:HTMLCLAY_WIRE_FILE)

$end = $page.IndexOf('</ul>', [StringComparison]::Ordinal)
if ($end -lt 0) {
    [Console]::Error.WriteLine('the page has no list to add to')
    exit 1
}

'Adding to the list'
$item = '<li>' + [Net.WebUtility]::HtmlEncode($said) + '</li>'
[IO.File]::WriteAllText($env:HTMLCLAY_WIRE_FILE, $page.Insert($end, $item))
'{"redpen":1,"reply":"Added it to the list."}'
