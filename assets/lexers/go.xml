<lexer>
  <config>
    <name>Go</name>
    <filename>*.go</filename>
  </config>
  <rules>
    <state name="root">
      <rule pattern="[\s()\[\]{}.,;:=+\-*%&amp;|^&lt;&gt;!~]+"><token type="Text"/></rule>
      <rule pattern="//.*|/\*[\s\S]*?(?:\*/|\z)"><token type="Comment"/></rule>
      <rule pattern="&quot;(?:\\.|[^&quot;\\\n])*&quot;|`[^`]*`|'(?:\\.|[^'\\\n])+'"><token type="LiteralString"/></rule>
      <rule pattern="(?:break|case|chan|const|continue|default|defer|else|fallthrough|for|func|goto|go|if|import|interface|map|package|range|return|select|struct|switch|type|var)\b"><token type="Keyword"/></rule>
      <rule pattern="(?:true|false|nil|iota)\b"><token type="KeywordConstant"/></rule>
      <rule pattern="(?:any|bool|byte|comparable|complex(?:64|128)|error|float(?:32|64)|u?int(?:8|16|32|64)?|rune|string|uintptr)\b"><token type="KeywordType"/></rule>
      <rule pattern="\d[\w.]*"><token type="LiteralNumber"/></rule>
      <rule pattern="(?&gt;\w+)(?=\()"><token type="NameFunction"/></rule>
      <rule pattern="\w+|."><token type="Text"/></rule>
    </state>
  </rules>
</lexer>
