<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.ontology.statement_selector.StatementSelector</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>StatementSelector</name>
    <description>The hybrid extractor: selects the statements of each concept and function from rules or from learning.</description>
    <configurationParameters>
      <configurationParameter>
        <name>use</name>
        <description>Choices such as myosin/incorrect=learning, or incorrect=rules for all concepts. They override those of an ExtractorChooser. `both` keeps the intersection of the two sources, and `either` their union.</description>
        <type>String</type>
        <multiValued>true</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>otherwise</name>
        <description>The choice where neither `use` nor an ExtractorChooser has one.</description>
        <type>String</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>use</name>
        <value>
          <array/>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>otherwise</name>
        <value>
          <string>rules</string>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.ontology"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.RuleStatement</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Statement</type>
        </outputs>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <externalResourceDependencies>
    <externalResourceDependency>
      <key>ontology</key>
      <description>OWL as RDF/XML or Turtle, or a table of concepts, terms and facts. Empty unless one is bound.</description>
      <optional>true</optional>
    </externalResourceDependency>
  </externalResourceDependencies>
</analysisEngineDescription>
