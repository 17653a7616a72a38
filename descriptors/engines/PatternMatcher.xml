<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.ontology.pattern_matcher.PatternMatcher</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>PatternMatcher</name>
    <description>Marks the matches of the regular expressions in the ontology: the paper's extraction rules.

Each is matched case-insensitively against every sentence: as written, and with each term replaced by its concept.</description>
    <configurationParameters>
      <configurationParameter>
        <name>seconds</name>
        <description>The timeout for one expression on one sentence. If it expires, the answer fails.</description>
        <type>Float</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>seconds</name>
        <value>
          <float>0.5</float>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.ontology"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
          <type>cas_pipeline.type.ConceptMention</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.PatternStatement</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
        </inputSofas>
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
