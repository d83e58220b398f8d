<lexer>
  <config>
    <name>Markdown</name>
    <filename>*.md</filename>
    <filename>*.markdown</filename>
    <filename>*.mdx</filename>
  </config>
  <rules>
    <state name="root">
      <rule pattern="^#{1,6} .*"><token type="GenericHeading"/></rule>
      <rule pattern="^ *(?:```|~~~).*|&lt;!--[\s\S]*?--&gt;"><token type="Comment"/></rule>
      <rule pattern="^ *(?:[-*+&gt;]|\d+[.)]) (?:\[[ xX]\])?"><token type="Keyword"/></rule>
      <rule pattern="`[^`\n]+`|\]\([^)\s]+\)"><token type="LiteralString"/></rule>
      <rule pattern="[^`\]&lt;\n]+|[\s\S]"><token type="Text"/></rule>
    </state>
  </rules>
</lexer>
